// Generated from the files beside it, by `UPDATE=1 cargo test --test reference`.
[
    library_file!("library", "aggregate": "aggregate_all" 3 "aggregate_all" 4 "aggregate" 3 "aggregate" 4
        "foreach" 2 "free_variables" 4),
    library_file!("library", "apply": "maplist" 2 "maplist" 3 "maplist" 4 "maplist" 5 "maplist" 6 "maplist" 7
        "foldl" 4 "foldl" 5 "foldl" 6 "foldl" 7 "scanl" 4 "scanl" 5 "scanl" 6 "scanl" 7 "include" 3
        "exclude" 3 "partition" 4 "partition" 5 "convlist" 3),
    library_file!("library", "arithmetic": "arithmetic_function" 1 "arithmetic_expression_value" 2
        "$expand_arithmetic" 3),
    library_file!("library", "assoc": "empty_assoc" 1 "is_assoc" 1 "get_assoc" 3 "get_assoc" 5 "gen_assoc" 3
        "put_assoc" 4 "list_to_assoc" 2 "ord_list_to_assoc" 2 "assoc_to_list" 2 "assoc_to_keys" 2
        "assoc_to_values" 2 "min_assoc" 3 "max_assoc" 3 "del_assoc" 4 "del_min_assoc" 4 "del_max_assoc" 4
        "map_assoc" 2 "map_assoc" 3 "$balanced_assoc" 2),
    library_file!("library", "backcomp": "concat" 3 "concat_atom" 2 "concat_atom" 3 "atomic_concat" 3
        "string_to_atom" 2 "string_to_list" 2 "substring" 4 "sformat" 2 "sformat" 3 "write_ln" 1 "merge" 3
        "merge_set" 3 "checklist" 2 "proper_list" 1 "require" 1 "expects_dialect" 1 "set_prolog_stack" 2),
    library_file!("library", "broadcast": "listen" 2 "listen" 3 "unlisten" 1 "unlisten" 2 "unlisten" 3
        "listening" 3 "broadcast" 1 "broadcast_request" 1),
    library_file!("library", "charsio": "format_to_chars" 3 "write_to_chars" 2 "atom_to_chars" 2
        "number_to_chars" 2 "read_from_chars" 2 "read_term_from_chars" 3 "open_chars_stream" 2
        "with_output_to_chars" 2),
    library_file!("library", "clpfd": "#=" 2 "#\\=" 2 "#<" 2 "#>" 2 "#=<" 2 "#>=" 2 "in" 2 "ins" 2 "#<==>" 2
        "#==>" 2 "#<==" 2 "#\\/" 2 "#/\\" 2 "#\\" 2 "#\\" 1 "zcompare" 3 "sum" 3 "scalar_product" 4 "chain" 2
        "lex_chain" 1 "all_different" 1 "all_distinct" 1 "element" 3 "tuples_in" 2 "circuit" 1
        "global_cardinality" 2 "global_cardinality" 3 "cumulative" 1 "cumulative" 2 "serialized" 2
        "disjoint2" 1 "label" 1 "labeling" 2 "indomain" 1 "fd_var" 1 "fd_dom" 2 "fd_inf" 2 "fd_sup" 2
        "fd_size" 2 "fd_degree" 2 "transpose" 2 "automaton" 3 "automaton" 8 "in_set" 2 "fd_set" 2 "is_fdset" 1
        "empty_fdset" 1 "fdset_parts" 4 "empty_interval" 2 "fdset_interval" 3 "fdset_singleton" 2
        "fdset_min" 2 "fdset_max" 2 "fdset_size" 2 "list_to_fdset" 2 "fdset_to_list" 2 "range_to_fdset" 2
        "fdset_to_range" 2 "fdset_add_element" 3 "fdset_del_element" 3 "fdset_disjoint" 2 "fdset_intersect" 2
        "fdset_intersection" 3 "fdset_member" 2 "fdset_eq" 2 "fdset_subset" 2 "fdset_subtract" 3
        "fdset_union" 2 "fdset_union" 3 "fdset_complement" 2),
    library_file!("library", "containers": "new_map" 1 "map_get" 3 "map_put" 3 "map_delete" 2 "map_size" 2
        "map_pairs" 2 "new_deque" 1 "push_back" 2 "push_front" 2 "pop_back" 2 "pop_front" 2 "deque_size" 2
        "deque_list" 2 "new_pqueue" 1 "pqueue_push" 3 "pqueue_pop" 3 "pqueue_size" 2),
    library_file!("library", "csv": "csv_read_file" 2 "csv_read_file" 3 "csv_read_file_row" 3
        "csv_read_stream" 3 "csv_options" 2 "csv_read_row" 3 "csv_write_file" 2 "csv_write_file" 3
        "csv_write_stream" 3 "csv" 3 "csv" 4),
    library_file!("library", "ctypes": "is_alnum" 1 "is_alpha" 1 "is_ascii" 1 "is_cntrl" 1 "is_csym" 1
        "is_csymf" 1 "is_digit" 1 "is_endline" 1 "is_graph" 1 "is_lower" 1 "is_newline" 1 "is_period" 1
        "is_print" 1 "is_punct" 1 "is_quote" 1 "is_space" 1 "is_upper" 1 "is_white" 1 "is_digit" 3
        "is_paren" 2 "to_lower" 2 "to_upper" 2 "upper_lower" 2),
    library_file!("library", "date": "date_time_value" 3 "day_of_the_week" 2 "day_of_the_year" 2
        "parse_time" 2 "parse_time" 3),
    library_file!("library", "dcg/basics": "eos" 2 "remainder" 3 "string" 3 "string_without" 4 "blank" 2
        "blanks" 2 "blanks_to_nl" 2 "nonblank" 3 "nonblanks" 3 "white" 2 "whites" 2 "eol" 2 "alpha_to_lower" 3
        "prolog_var_name" 3 "atom" 3 "digit" 3 "digits" 3 "integer" 3 "float" 3 "number" 3 "xdigit" 3
        "xdigits" 3 "xinteger" 3),
    library_file!("library", "dcg/high_order": "sequence" 4 "sequence" 5 "sequence" 7 "optional" 4 "foreach" 4
        "foreach" 5),
    library_file!("library", "debug": "debug" 1 "debug" 3 "nodebug" 1 "debugging" 1 "debugging" 2
        "assertion" 1 "$failed_assertions" 1),
    library_file!("library", "dicts": "dict_keys" 2 "dict_size" 2 "dicts_same_tag" 2 "dicts_same_keys" 2
        "dicts_to_same_keys" 3 "dict_fill" 4 "dict_no_fill" 3 "dicts_join" 3 "dicts_join" 4 "dicts_slice" 3
        "dicts_to_compounds" 4),
    library_file!("library", "dif": "dif" 2),
    library_file!("library", "error": "must_be" 2 "is_of_type" 2 "instantiation_error" 1
        "uninstantiation_error" 1 "type_error" 2 "domain_error" 2 "existence_error" 2 "existence_error" 3
        "permission_error" 3 "representation_error" 1 "resource_error" 1 "syntax_error" 1),
    library_file!("library", "filesex": "directory_member" 3 "copy_directory" 2 "ensure_directory" 1
        "delete_directory_contents" 1 "delete_directory_and_contents" 1 "relative_file_name" 3),
    library_file!("library", "gensym": "gensym" 2 "reset_gensym" 0 "reset_gensym" 1),
    library_file!("library", "heaps": "empty_heap" 1 "singleton_heap" 3 "is_heap" 1 "heap_size" 2
        "add_to_heap" 4 "get_from_heap" 4 "delete_from_heap" 4 "min_of_heap" 3 "min_of_heap" 5 "merge_heaps" 3
        "list_to_heap" 2 "heap_to_list" 2),
    library_file!("library", "help": "help" 0 "help" 1 "apropos" 1),
    library_file!("library", "json": "json_read_dict" 2 "json_read_dict" 3 "json_write_dict" 2
        "json_write_dict" 3 "atom_json_dict" 3 "json_read" 2 "json_read" 3 "json_write" 2 "json_write" 3
        "atom_json_term" 3 "is_json_term" 1 "is_json_term" 2),
    library_file!("library", "lazy_lists": "lazy_list" 2 "lazy_list" 3 "lazy_list_materialize" 1
        "lazy_list_length" 2 "lazy_get_codes" 4 "lazy_read_terms" 4 "lazy_read_lines" 4 "$lazy_end" 2),
    library_file!("library", "listing": "listing" 0 "listing" 1 "listing" 2 "portray_clause" 1
        "portray_clause" 2 "portray_clause" 3 "vm_list" 1 "$lift_loops" 7 "$unused_name" 3),
    library_file!("library", "lists": "append" 2 "append" 3 "prefix" 2 "member" 2 "select" 3 "select" 4
        "selectchk" 3 "selectchk" 4 "delete" 3 "nth0" 3 "nth0" 4 "nth1" 3 "nth1" 4 "last" 2 "nextto" 3
        "same_length" 2 "proper_length" 2 "reverse" 2 "permutation" 2 "flatten" 2 "clumped" 2 "subseq" 3
        "numlist" 3 "sum_list" 2 "sumlist" 2 "max_list" 2 "min_list" 2 "max_member" 2 "max_member" 3
        "min_member" 2 "min_member" 3 "is_set" 1 "list_to_set" 2 "subset" 2 "subtract" 3 "intersection" 3
        "union" 3),
    library_file!("library", "main": "main" 0 "argv_options" 3 "argv_options" 4 "argv_usage" 1),
    library_file!("library", "make": "make" 0 "$consult_user" 1),
    library_file!("library", "nb_set": "empty_nb_set" 1 "add_nb_set" 2 "add_nb_set" 3 "gen_nb_set" 2
        "size_nb_set" 2 "nb_set_to_list" 2),
    library_file!("library", "occurs": "sub_term" 2 "contains_term" 2 "free_of_term" 2 "occurrences_of_term" 3
        "sub_var" 2 "contains_var" 2 "free_of_var" 2 "occurrences_of_var" 3),
    library_file!("library", "operators": "push_operators" 1 "push_operators" 2 "push_op" 3 "pop_operators" 0
        "pop_operators" 1),
    library_file!("library", "option": "option" 2 "option" 3 "select_option" 3 "select_option" 4
        "merge_options" 3 "dict_options" 2 "$option" 4 "$option_list" 2),
    library_file!("library", "ordsets": "is_ordset" 1 "list_to_ord_set" 2 "ord_empty" 1 "ord_seteq" 2
        "ord_memberchk" 2 "ord_subset" 2 "ord_add_element" 3 "ord_del_element" 3 "ord_selectchk" 3
        "ord_disjoint" 2 "ord_intersect" 2 "ord_intersect" 3 "ord_union" 2 "ord_union" 3 "ord_union" 4
        "ord_intersection" 2 "ord_intersection" 3 "ord_intersection" 4 "ord_subtract" 3 "ord_symdiff" 3),
    library_file!("library", "pairs": "pairs_keys_values" 3 "pairs_keys" 2 "pairs_values" 2
        "group_pairs_by_key" 2 "transpose_pairs" 2 "map_list_to_pairs" 3),
    library_file!("library", "pcre": "re_match" 2 "re_match" 3 "re_matchsub" 3 "re_matchsub" 4 "re_foldl" 6
        "re_split" 3 "re_split" 4 "re_replace" 4 "re_replace" 5 "re_compile" 3),
    library_file!("library", "pio": "phrase_from_file" 2 "phrase_from_file" 3 "phrase_from_stream" 2
        "stream_to_lazy_list" 2 "syntax_error" 3 "lazy_list_location" 3 "lazy_list_character_count" 3),
    library_file!("library", "plans": "shortest_plan" 4 "cheapest_plan" 6),
    library_file!("library", "plunit": "begin_tests" 1 "begin_tests" 2 "end_tests" 1 "run_tests" 0
        "run_tests" 1 "run_tests" 2 "set_test_options" 1 "load_test_files" 1),
    library_file!("library", "porter_stem": "tokenize_atom" 2),
    library_file!("library", "pprint": "print_term" 2),
    library_file!("library", "prolog_code": "comma_list" 2 "semicolon_list" 2 "mkconj" 3 "mkdisj" 3
        "pi_head" 2 "head_name_arity" 3 "most_general_goal" 2 "extend_goal" 3 "is_control_goal" 1
        "is_predicate_indicator" 1 "body_term_calls" 2 "rule" 2 "rule" 3),
    library_file!("library", "prolog_versions": "require_prolog_version" 2 "require_version" 3
        "cmp_versions" 3),
    library_file!("library", "quintus": "otherwise" 0 "abs" 2 "sign" 2 "floor" 2 "ceiling" 2 "round" 2
        "sqrt" 2 "log" 2 "log10" 2 "pow" 3 "sin" 2 "cos" 2 "tan" 2 "asin" 2 "acos" 2 "atan" 2 "atan2" 3
        "genarg" 3 "simple" 1 "atom_char" 2 "midstring" 3 "midstring" 4 "midstring" 5 "midstring" 6
        "skip_line" 0 "skip_line" 1 "stream_position" 3 "date" 1 "prolog_flag" 2 "no_style_check" 1
        "compile" 1 "on_exception" 3 "raise_exception" 1 "unix" 1),
    library_file!("library", "random": "random" 1 "random" 3 "random_between" 3 "maybe" 0 "maybe" 1 "maybe" 2
        "random_member" 2 "random_select" 3 "random_permutation" 2 "random_perm2" 4 "random_subseq" 3
        "random_numlist" 4 "randseq" 3 "randset" 3),
    library_file!("library", "rbtrees": "rb_new" 1 "rb_empty" 1 "is_rbtree" 1 "rb_lookup" 3 "rb_in" 3
        "rb_min" 3 "rb_max" 3 "rb_next" 4 "rb_previous" 4 "rb_insert" 4 "rb_insert_new" 4 "rb_update" 4
        "rb_update" 5 "rb_apply" 4 "rb_delete" 3 "rb_delete" 4 "rb_del_min" 4 "rb_del_max" 4 "rb_visit" 2
        "rb_keys" 2 "rb_size" 2 "rb_map" 2 "rb_map" 3 "rb_partial_map" 4 "rb_fold" 4 "rb_clone" 3
        "list_to_rbtree" 2 "ord_list_to_rbtree" 2),
    library_file!("library", "readln": "readln" 1 "readln" 2 "readln" 5),
    library_file!("library", "readutil": "read_line_to_codes" 3 "read_stream_to_codes" 2
        "read_stream_to_codes" 3 "read_file_to_string" 3 "read_file_to_codes" 3 "read_file_to_terms" 3
        "$reading_file" 4),
    library_file!("library", "record": "record" 1),
    library_file!("library", "solution_sequences": "call_nth" 2 "limit" 2 "offset" 2 "distinct" 1 "distinct" 2
        "reduced" 1 "reduced" 3 "order_by" 2 "group_by" 4),
    library_file!("library", "sort": "predsort" 3),
    library_file!("library", "statistics": "time" 1 "call_time" 2 "call_time" 3 "profile" 1 "statistics" 0),
    library_file!("library", "strings": "string_lines" 2 "dedent_lines" 3 "indent_lines" 3),
    library_file!("library", "terms": "mapargs" 3 "mapsubterms" 3 "mapsubterms_var" 3 "foldsubterms" 4
        "foldsubterms" 5 "same_functor" 2 "same_functor" 3 "same_functor" 4 "subsumes" 2 "subsumes_chk" 2
        "variant" 2),
    library_file!("library", "thread": "concurrent_maplist" 2 "concurrent_maplist" 3 "concurrent_maplist" 4
        "concurrent_forall" 2 "concurrent_forall" 3 "concurrent" 3 "first_solution" 3 "with_mutex" 2),
    library_file!("library", "time": "call_with_time_limit" 2),
    library_file!("library", "ugraphs": "vertices_edges_to_ugraph" 3 "vertices" 2 "edges" 2 "neighbours" 3
        "neighbors" 3 "add_vertices" 3 "del_vertices" 3 "add_edges" 3 "del_edges" 3 "ugraph_union" 3
        "transpose_ugraph" 2 "complement" 2 "compose" 3 "connect_ugraph" 3 "reachable" 3
        "transitive_closure" 2 "top_sort" 2 "top_sort" 3 "ugraph_layers" 2),
    library_file!("library", "utf8": "utf8_codes" 3),
    library_file!("library", "varnumbers": "numbervars" 1 "varnumbers" 2 "varnumbers" 3 "varnumbers_names" 3
        "max_var_number" 3),
    library_file!("library", "when": "when" 2),
    library_file!("library", "why": "why" 1 "why" 2 "$explanation" 2),
    library_file!("library", "writef": "writef" 1 "writef" 2 "swritef" 2 "swritef" 3),
    library_file!("library", "yall": ">>" 2 ">>" 3 ">>" 4 ">>" 5 ">>" 6 ">>" 7 ">>" 8 ">>" 9 "/" 2 "/" 3 "/" 4
        "/" 5 "/" 6 "/" 7 "/" 8 "/" 9 "is_lambda" 1),
    library_file!("system", "alarms": "call_with_inference_limit" 3 "$alarmed" 3),
    library_file!("system", "any_text": "text_concat" 3 "text_length" 2 "atomics_to_string" 2
        "get_string_code" 3 "sub_atom_icasechk" 3 "term_to_atom" 2 "term_string" 2 "term_string" 3
        "atom_to_term" 3),
    library_file!("system", "arrays": "new_array" 3 "array_size" 2 "array_list" 2 "array_get" 3 "array_set" 4),
    library_file!("system", "attributes": "put_attr" 3 "get_attr" 3 "del_attr" 2 "put_attrs" 2 "get_attrs" 2
        "del_attrs" 1 "copy_term" 3 "call_residue_vars" 2 "$wake" 1 "$left_over_goals" 2),
    library_file!("system", "bags": "bagof" 3 "setof" 3 "^" 2),
    library_file!("system", "batches": "findnsols" 4 "findnsols" 5),
    library_file!("system", "bodies": "$map_body" 6 "$map_arguments" 6 "$is_control" 1),
    library_file!("system", "contexts": "@" 2 "$in_context" 2),
    library_file!("system", "control": "setup_call_cleanup" 3 "call_cleanup" 2 "setup_call_catcher_cleanup" 4
        "call_cleanup" 3 "catch_with_backtrace" 3 "apply" 2 "abort" 0 "$" 1 "$abort_after" 1 "$not_det" 2
        "undo" 1 "$undo" 1 "$undo_later" 1),
    library_file!("system", "coroutines": "freeze" 2 "frozen" 2 "$wait" 2 "$deciding" 2),
    library_file!("system", "database": "dynamic" 2 "abolish" 2 "current_predicate" 2 "nth_clause" 3
        "instance" 2 "clause_property" 2 "recorda" 2 "recorda" 3 "recordz" 2 "recordz" 3 "recorded" 2
        "recorded" 3 "flag" 3 "get_flag" 2 "set_flag" 2 "trie_gen_compiled" 2 "trie_gen_compiled" 3
        "$each_predicate_property" 3),
    library_file!("system", "dict_access": "is_dict" 2 "del_dict" 4 ":<" 2 ">:<" 2 "select_dict" 3
        "b_set_dict" 3 "nb_set_dict" 3 "nb_link_dict" 3 "." 3 "$dict_function" 3),
    library_file!("system", "edinburgh": "see" 1 "seeing" 1 "seen" 0 "tell" 1 "append" 1 "telling" 1 "told" 0
        "get0" 1 "get0" 2 "get" 1 "get" 2 "skip" 1 "skip" 2 "put" 1 "put" 2 "display" 1 "display" 2 "flush" 0
        "ttyflush" 0),
    library_file!("system", "files": "file_base_name" 2 "file_directory_name" 2 "file_name_extension" 3
        "directory_file_path" 3 "absolute_file_name" 2 "absolute_file_name" 3 "make_directory_path" 1
        "chdir" 1 "tmp_file_stream" 3 "$through_aliases" 2),
    library_file!("system", "hooks": "expand_term" 2 "expand_goal" 2 "$expand_and_take" 3 "$expand_and_call" 1
        "$expect_functions" 0),
    library_file!("system", "membership": "memberchk" 2),
    library_file!("system", "messages": "print_message" 2 "print_message_lines" 3 "message_to_string" 2
        "ansi_format" 3 "ansi_format" 4 "style_check" 1 "$tell_hook" 3),
    library_file!("system", "modules": "use_module" 2 "autoload" 1 "autoload" 2 "reexport" 1 "reexport" 2
        "import" 1 "export" 1 "load_files" 1 "load_files" 2 "exists_source" 1 "current_module" 1
        "module_property" 2 "prolog_load_context" 2 "source_location" 2 "source_file" 1 "source_file" 2
        "redefine_system_predicate" 1 "$load_by_alias" 3),
    library_file!("system", "output": "with_output_to" 2 "$prepare_for" 3 "format_time" 3 "format_time" 4
        "$new_line" 3),
    library_file!("system", "portray": "portray_text" 1 "$portray" 5),
    library_file!("system", "prolog_wrap": "wrap_predicate" 4 "unwrap_predicate" 2
        "current_predicate_wrapper" 4 "$wrapped" 2),
    library_file!("system", "streams": "copy_stream_data" 2 "copy_stream_data" 3 "stream_position_data" 3
        "get_single_char" 1 "prompt" 2 "prompt1" 1 "current_stream" 3 "read_clause" 3 "write_length" 3
        "stream_pair" 3 "$stream_place" 2),
    library_file!("system", "tabling": "table" 1 "untable" 1 "tnot" 1 "$table_join" 4),
    library_file!("system", "toplevel": "initialization" 2 "at_halt" 1 "$goal_for" 2 "$take_goal_for" 2),
    library_file!("system", "variables": "numbervars" 4 "functor" 4 "rational" 1 "rational" 3
        "is_most_general_term" 1 "blob" 2),
    library_file!("system", "wildcards": "expand_file_name" 2 "wildcard_match" 2 "wildcard_match" 3),
    library_file!("tools", "check": "$check_item" 4 "$check" 0),
    library_file!("tools", "completion": "$completions" 3 "$meant_as" 2),
    library_file!("tools", "expansion": "$expand" 1),
    library_file!("tools", "layout": "$print_clause" 3),
    library_file!("tools", "lessons": "$lesson" 2),
    library_file!("tools", "naming": "$name_variables" 6),
    library_file!("tools", "outline": "$outline_item" 3 "$outline" 1),
    library_file!("tools", "proving": "$prove" 3 "$is_seen_through" 2 "$with_findings" 2 "$open_node" 4),
    library_file!("tools", "stepping": "$matching_clauses" 2 "$try_clauses" 3 "$inner_goal" 2 "$brief" 2
        "$show_goal" 2 "$show_goal" 3 "$place" 2 "$hushed" 2 "$written" 2 "$quiet" 1),
    library_file!("tools", "survey": "$obey" 1 "$presume" 2),
    library_file!("tools", "tracer": "trace" 0 "notrace" 0 "tracing" 0 "spy" 1 "nospy" 1 "nospyall" 0
        "debug" 0 "nodebug" 0 "debugging" 0 "$debug" 1 "$next_query" 1),
]
