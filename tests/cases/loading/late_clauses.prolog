:- multifile hook/1.
hook(added).
