//! `loop { pc = match *pc { ... } }`, laid out so that each arm gets its own copy of the dispatch jump.
//!
//! The processor predicts many such jumps far better than one. LLVM copies a jump into the blocks that
//! lead to it only if there are at most 16 of them. So the arms go back to the top of the loop in groups:
//! the jump is copied to each group, from there to each arm, and from there to each way out of an arm.
//! Keep to 16 arms in a group, and to 15 groups. Nothing but speed depends on this.

/// Keeps a block from being merged away before the jump has been copied into it. It emits no code.
#[inline(always)]
pub fn keep_block() {
    std::hint::black_box(());
    std::hint::black_box(());
    std::hint::black_box(());
    std::hint::black_box(());
}

macro_rules! dispatch {
    ($pc:ident, $goes_on:ident, $($group:lifetime: { $($pattern:pat => $next:expr,)* })*) => {
        'top: loop {
            dispatch!(@within 'top [$($group)*] match *$pc.instruction() {
                $($($pattern => {
                    $pc = $next;
                    if !$goes_on {
                        return $pc;
                    }
                    dispatch::keep_block();
                    break $group;
                })*)*
                Stop => return $pc,
            })
        }
    };
    (@within $top:lifetime [] $body:expr) => { $body };
    (@within $top:lifetime [$group:lifetime $($rest:lifetime)*] $body:expr) => {{
        $group: {
            dispatch!(@within $top [$($rest)*] $body)
        }
        dispatch::keep_block();
        continue $top;
    }};
}
