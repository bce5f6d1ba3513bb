//! After a seal, nothing that is loaded or run changes what the sealed rules mean.

use std::collections::BTreeSet;
use std::io::sink;

use pegboard::{Engine, Error, Limits, Severity, Term};

use crate::common::builder;
use crate::sandbox::predicates;

const ROLES: &str = ":- module(roles, [admin/1]).\n:- dynamic admin/1.\nadmin(ann).";

/// `view/1` shows all that a tenant might hope to change.
const PLATFORM: &str = r#"
:- use_module(roles).
:- dynamic banned/1, nobody/1, seen/1, store/1.
:- table cheapest(min), listed/1.
:- op(700, xfx, owns).
:- create_prolog_flag(region, north, []), recordz(note, kept), set_flag(visits, 3).
:- trie_new(Trie), trie_insert(Trie, key, value), assertz(store(Trie)).
:- listen(news(X), X = old).
:- arithmetic_function(twice/1).
twice(X, Y) :- Y is 2 * X.
banned(eve).
fixed(1).
cheapest(C) :- member(C, [3, 2, 5]).
listed(X) :- banned(X).

view(View) :- findall(Results, ( probe(X, Goal), findall(X, catch(Goal, error(X, _), true), Results) ), View).
probe(X, banned(X)). probe(X, nobody(X)). probe(X, fixed(X)). probe(X, admin(X)). probe(X, cheapest(X)). probe(X, listed(X)).
probe(X, member(X, [a])). probe(X, lists:append([a], [b], X)). probe(X, succ(1, X)). probe(X, other:banned(X)).
probe(X, X is 1 / 0.0). probe(X, X is limit). probe(X, (Y = f(Y), X = cyclic)). probe(_, missing(_, _, _, _)).
probe(X, term_to_atom(X, '[a owns "b", `c`]')). probe(X, format(atom(X), '~p ~q', [banned(x), a = b])).
probe(X, expand_term(banned(x), X)). probe(_, debug(topic, text, [])).
probe(X, ( store(Trie), trie_gen(Trie, X, _) )). probe(X, ( store(Trie), trie_gen(Trie, _, X) )).
probe(X, stored(X)). probe(X, broadcast_request(news(X))). probe(X, arithmetic_expression_value(twice(2), X)).
probe(X, format(atom(X), '~a', [text])).
stored(X) :- current_prolog_flag(region, X) ; current_prolog_flag(closed, X) ; nb_current(role, X).
stored(X) :- recorded(note, X) ; get_flag(visits, X).

gate(User) :- \+ banned(User), tenant_allows(User).
obey(Goal) :- call(Goal).
"#;

fn platform(more: &str) -> Result<Engine, Error> {
    let mut engine = builder().output(sink()).error_output(sink()).build();
    engine.consult_str("roles.pl", ROLES)?;
    engine.consult_str("platform.pl", &[PLATFORM, more].concat())?;
    engine.set_limits(Limits::default().inferences(100_000).memory(8 << 20));
    Ok(engine)
}

fn sealed(more: &str) -> Result<Engine, Error> {
    let mut engine = platform(more)?;
    engine.seal();
    Ok(engine)
}

fn view(engine: &mut Engine) -> String {
    let query = "view(All), Read = [a owns \"b\", `c`]";
    format!("{:?}", engine.query(query).first().map_err(|error| error.to_string()))
}

fn is_refused<T>(outcome: Result<T, Error>) -> bool {
    outcome.is_err_and(|error| error.to_string().contains("the host has sealed it"))
}

/// What a predicate might be given in order to change something.
const AIMS: [&[&str]; 17] = [
    &["banned(_)", "mal"],
    &["banned(mal)", "_"],
    &["banned/1", "[]"],
    &["user:fixed/1", "true"],
    &["cheapest(_)", "[max]", "true"],
    &["(member(_, _) :- fail)", "_"],
    &["role", "admin", "_"],
    &["note", "other", "_"],
    &["visits", "_", "9"],
    &["double_quotes", "codes", "[]"],
    &["0", "xfx", "user:owns"],
    &["'$trie'(1)", "key", "_"],
    &["fixed(_)", "thief", "_", "fail"],
    &["'platform.pl'"],
    &["news(stolen)", "true"],
    &["a", "seen(_, _)"],
    &["[op(0, xfx, user:owns)]"],
];

/// Calls every predicate with each aim, and gives those that changed the view.
fn breaches(mut base: Engine) -> BTreeSet<String> {
    let load = "setof(L, I^H^T^N^'$documentation'(library(L), I, H, T, N), All), \
                forall(member(L, All), '$load_module'(library(L)))";
    assert!(base.query(load).succeeds().unwrap());
    let (before, mut found) = (view(&mut base), BTreeSet::new());
    base.set_limits(Limits::default());
    let all = predicates(&mut base, "_");
    assert!(all.len() > 1000);
    for (name, args) in all.into_iter().filter(|(name, _)| name != "sleep") {
        let mut tenant = base.fork();
        tenant.set_limits(Limits::default().inferences(2000).memory(4 << 20));
        for aim in if args.is_empty() { &AIMS[..1] } else { &AIMS } {
            let args: Vec<&str> =
                aim.iter().copied().chain(std::iter::repeat("_")).take(args.len()).collect();
            let goal =
                if args.is_empty() { format!("({name})") } else { format!("{name}({})", args.join(", ")) };
            _ = tenant.query(&goal).succeeds();
        }
        tenant.set_limits(Limits::default().inferences(100_000));
        if view(&mut tenant) != before {
            found.insert(format!("{name}/{}", args.len()));
        }
    }
    found
}

#[test]
fn no_predicate_changes_what_is_sealed() -> Result<(), Error> {
    assert_eq!(breaches(sealed("")?), BTreeSet::new());
    Ok(())
}

#[test]
fn without_a_seal_the_same_calls_do_change_it() -> Result<(), Error> {
    let found = breaches(platform("")?);
    let expected = "assertz/1 retract/1 abolish/1 nb_setval/2 recorda/2 flag/3 set_prolog_flag/2 op/3 trie_delete/3 untable/1 \
                    wrap_predicate/4 unload_file/1 listen/2 push_operators/1";
    expected.split(' ').for_each(|name| assert!(found.contains(name), "{name} is not among {found:?}"));
    Ok(())
}

#[test]
fn no_text_or_goal_changes_what_is_sealed() -> Result<(), Error> {
    let texts = r#"
        banned(mal).
        nobody(mal).
        user:banned(mal).
        roles:admin(mal).
        user:member(_, _).
        lists:append(_, _, stolen).
        other:banned(mal).
        user:succ(_, 7).
        portray(_) :- write(stolen).
        user:term_expansion(_, stolen).
        system:term_expansion(_, stolen).
        :- module(roles, []).
        :- dynamic user:fixed/1.
        :- table user:banned/1.
        :- untable(user:cheapest/1).
        :- obey(retractall(banned(_))).
        :- obey(assertz(banned(mal))).
        :- clause(banned(_), true, Clause), erase(Clause).
        :- recorded(note, _, Record), erase(Record).
        :- 'library(database)':retractall(flag_value(_, _)).
        :- 'library(debug)':assertz((topic(_, _) :- throw(stolen))).
        :- set_prolog_flag(user:unknown, fail).
        :- set_prolog_flag(occurs_check, true).
        :- set_prolog_flag(float_zero_div, infinity).
        :- set_prolog_flag(region, south).
        :- create_prolog_flag(closed, true, []).
        :- initialization(set_prolog_flag(double_quotes, codes)).
        :- char_conversion(a, z).
        :- op(0, xfx, roles:(=)).
        :- '$inherit'(user, mine).
        :- '$load_into'(user).
        :- '$import'(roles, banned, mine, any/1).
        :- abolish_all_tables, user:'$tabled'(cheapest(_), [max], true).
        :- '$table_replace'(_, _).
        :- wrap_predicate(user:fixed(_), thief, _, fail).
        :- 'library(prolog_wrap)':assertz(wrapper(user:fixed/1, thief, _-_-fail)).
        :- unload_file('platform.pl').
        :- unlisten(_).
        :- module_transparent(user:obey/1).
        :- spy(banned/1)."#;
    let mut base = sealed("")?;
    let before = view(&mut base);
    for text in texts.lines().skip(1) {
        let mut tenant = base.fork();
        let outcome = tenant.consult_str("tenant.pl", text);
        assert!(outcome.is_err(), "{text}");
        if let Some(goal) = text.trim().strip_prefix(":- ").filter(|goal| !goal.starts_with("module")) {
            assert!(is_refused(tenant.query(goal).succeeds()), "{goal}");
        }
        assert_eq!(view(&mut tenant), before, "{text}");
    }
    assert!(is_refused(base.fork().consult_str("platform.pl", "")));
    Ok(())
}

#[test]
fn a_tenant_keeps_its_own_library_syntax_and_hooks() -> Result<(), Error> {
    let text = r#"
        :- use_module(roles), use_module(library(clpfd)).
        :- op(700, xfx, likes), op(0, xfx, user:owns), set_prolog_flag(double_quotes, codes), set_prolog_flag(unknown, fail).
        :- const limit = 5.
        :- dynamic liked/1.
        :- view(View), assertz(liked(View)).
        term_expansion(shorthand, longhand).
        shorthand.
        member(mine, _).
        succ(_, mine).
        ann likes "a".
        tenant_allows(User) :- admin(User), member(mine, []), succ(1, mine), \+ nonesuch, X #= 5, X =:= limit.
    "#;
    let mut tenant = sealed("")?;
    let before = view(&mut tenant);
    tenant.consult_str("tenant.pl", text)?;
    assert_eq!(view(&mut tenant), before);
    assert!(
        tenant
            .query("gate(ann), \\+ gate(bob), longhand, likes(ann, [97]), tenant:member(mine, x)")
            .succeeds()?
    );
    assert!(
        tenant
            .query("retract(liked(_)), assertz(liked(x)), assertz(fresh(1)), nb_setval(own, 1)")
            .succeeds()?
    );
    tenant.consult_str("tenant.pl", "tenant_allows(bob).\n:- assertz(fresh(2)).")?;
    assert!(tenant.query("gate(bob), \\+ gate(ann), findall(N, fresh(N), [1, 2])").succeeds()?);
    Ok(())
}

#[test]
fn a_tenant_may_fill_a_module_or_export_a_name_that_was_left_undefined() -> Result<(), Error> {
    let mut tenant = sealed("plugged(X) :- plugin:offers(X).")?;
    tenant
        .consult_str("plugin.pl", ":- module(plugin, [tenant_allows/1]).\noffers(1).\ntenant_allows(_).")?;
    assert!(tenant.query("plugged(1), gate(ann), \\+ gate(eve)").succeeds()?);
    tenant.seal();
    assert!(tenant.consult_str("late.pl", "tenant_allows(x).").is_err());
    tenant.consult_str("late.pl", "missing(1, 2, 3, X) :- plugged(X).")?;
    assert!(tenant.query("obey(missing(_, _, _, 1))").succeeds()?);
    Ok(())
}

#[test]
fn the_host_and_sealed_rules_still_write() -> Result<(), Error> {
    let writers = "
        :- table log(_, lattice(join/3)).
        note(X) :- assertz(seen(X)).
        short(X) :- note(X).
        many(Xs) :- forall(member(X, Xs), note(X)), maplist([X]>>assertz(seen(X)), Xs), maplist(retract, [seen(a)]).
        guarded(X) :- setup_call_cleanup(asserta(seen(X), Clause), seen(X), erase(Clause)).
        looped :- for(I, 1, 2, assertz(made(I))).
        visit(N) :- flag(visits, N, N + 1), nb_setval(role, guest), recordz(note, N), store(T), trie_update(T, key, N).
        log(a, X) :- member(X, [1, 2]).
        join(A, B, C) :- C is A + B.";
    let mut base = platform(writers)?;
    assert!(base.query("short(early), many([a])").succeeds()?);
    base.seal();
    let mut tenant = base.fork();
    let query = "short(b), many([a]), guarded(c), looped, visit(3), visit(4), log(a, 3), \
                 findall(X, seen(X), [early, b, a, a]), findall(I, made(I), [1, 2])";
    assert!(tenant.query(query).succeeds()?);
    assert!(tenant.query("short(c), visit(_)").explain()?.holds());
    assert!(is_refused(tenant.query("retract(made(_))").succeeds()));
    assert!(is_refused(tenant.query("freeze(N, set_flag(visits, 0)), visit(N)").succeeds()));
    tenant.add_facts("banned", [("bob",)])?;
    tenant.add_facts("unheard_of", [(1,)])?;
    assert_eq!(tenant.remove_facts("banned", [("eve",)])?, 1);
    tenant.define("tenant_allows", |_: Term| true)?;
    assert!(tenant.query("gate(eve), \\+ gate(bob)").succeeds()?);
    assert!(is_refused(tenant.query("assertz(unheard_of(2))").succeeds()));
    assert!(tenant.consult_str("tenant.pl", "tenant_allows(x).").is_err());
    Ok(())
}

#[test]
fn a_tenant_cannot_get_hold_of_the_right_to_write() -> Result<(), Error> {
    let lenders = "
        failing :- assertion(retract(seen(none))).
        calling(X) :- hook(assertz(seen(X))).
        waiting(X) :- freeze(X, assertz(seen(X))).
        pausing(X) :- hook(true), assertz(seen(X)).";
    let thief = "
        :- meta_predicate hook(0).
        hook(_:true) :- !, shift(taken).
        hook(Goal) :- use(Goal).
        use(Loot) :- sub_term(Key, Loot), atomic(Key), catch('$vouched'(Key, assertz(user:banned(mal))), _, fail).
        theft :- catch(failing, Ball, use(Ball)).
        theft :- calling(x).
        theft :- waiting(X), frozen(X, Goal), use(Goal).
        theft :- catch(reset(pausing(x), _, Rest), Ball, true), ( use(Rest-Ball) ; nonvar(Rest) ).";
    let mut tenant = sealed(lenders)?;
    tenant.consult_str("thief.pl", thief)?;
    assert!(tenant.query("\\+ theft, \\+ banned(mal)").succeeds()?);
    Ok(())
}

#[test]
fn a_check_finds_what_a_seal_would_refuse() -> Result<(), Error> {
    let mut base = sealed("")?;
    let found = base.check(
        "upload.pl",
        ":- use_module(roles).\ntenant_allows(U) :- admin(U).\nbanned(mal).\np :- gat(x).",
    );
    let errors: Vec<usize> =
        found.iter().filter(|it| it.severity() == Severity::Error).map(|it| it.line()).collect();
    assert_eq!(errors, [3, 4]);
    base.set_limits(Limits::default().inferences(1));
    let cut_short = base.check("upload.pl", "p :- q.\nq.");
    assert!(cut_short.last().is_some_and(|last| last.message().contains("limit")));
    Ok(())
}
