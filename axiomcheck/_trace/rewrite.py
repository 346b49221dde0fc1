"""Rewriting a function's source so that it can run on symbols.

A loop over the coordinates runs once, on the i-th coordinate. Each `is` becomes a call, since a
symbol cannot override that operator.
"""

import ast
import copy
import linecache
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType
from typing import Any

from axiomcheck._trace.bytecode import literals

_COMPREHENSION = """(
    lambda _traced_it: BUILD(
        _traced_generic(_traced_it),
        lambda _traced_v: [ELEMENT for TARGET in [_traced_v]][0],
        lambda _traced_v: [1 for TARGET in [_traced_v] if KEEP],
    ) if _traced_generic(_traced_it) else ORIGINAL
)(ITERABLE)"""
_LOOP = """
_traced_it = ITERABLE
if _traced_generic(_traced_it):
    def _traced_step(_traced_v, {carried}):
        for TARGET in [_traced_v]:
            BODY
        return [{carried}]
    [{carried}] = _traced_accumulate(_traced_generic(_traced_it), _traced_step, {carried})
    {passing} = _traced_gone
else:
    for TARGET in _traced_it:
        BODY
"""
_PLAIN = (ast.Assign, ast.AugAssign, ast.If, ast.Continue, ast.Pass, ast.Expr)
_NAMES = (ast.Name, ast.Tuple, ast.List, ast.Starred)


@lru_cache(maxsize=256)
def rewritten(code: CodeType) -> CodeType:
    """The code rewritten, or as it is if its source cannot be found."""
    found = definition_of(code)
    if not found:
        return code
    return _compile(_Loops().visit(_Identities().visit(copy.deepcopy(found))), code) or code


def definition_of(code: CodeType) -> ast.FunctionDef | ast.Lambda | None:
    """The syntax tree from which this code was compiled, if its source can be found."""
    source = "".join(linecache.getlines(code.co_filename))
    found = [
        d
        for d in _definitions(source).get(code.co_firstlineno, [])
        if _outline(_compile(d, code)) == _outline(code)
    ]
    return found[0] if len(found) == 1 else None


@lru_cache(maxsize=8)
def _definitions(source: str) -> dict[int, list[ast.FunctionDef | ast.Lambda]]:
    by_line: dict[int, list[ast.FunctionDef | ast.Lambda]] = {}
    try:
        tree = ast.parse(source)
    except SyntaxError:
        return by_line
    for d in ast.walk(tree):
        if isinstance(d, ast.FunctionDef | ast.Lambda):
            first = min(part.lineno for part in [d, *getattr(d, "decorator_list", [])])
            by_line.setdefault(first, []).append(d)
    return by_line


def _compile(definition: ast.FunctionDef | ast.Lambda, like: CodeType) -> CodeType | None:
    """Compile a definition inside a function that supplies the same free variables."""
    module: Any = ast.parse(f"def outer({', '.join(like.co_freevars)}): pass")
    body = module.body[0].body
    body[0] = ast.Expr(definition) if isinstance(definition, ast.Lambda) else definition
    if isinstance(definition, ast.FunctionDef) and definition.name not in like.co_freevars:
        body.insert(0, ast.Global([definition.name]))
    try:
        (outer,) = _nested(compile(ast.fix_missing_locations(module), like.co_filename, "exec"))
    except SyntaxError:
        return None
    inner = list(_nested(outer))[-1]
    return inner if inner.co_freevars == like.co_freevars else None


def _nested(code: CodeType) -> Iterator[CodeType]:
    return (c for c in code.co_consts if isinstance(c, CodeType))


def _outline(code: Any) -> Any:
    """Enough of a code object to notice that its file has been edited since."""
    if not isinstance(code, CodeType):
        return code
    return code.co_names, code.co_varnames, list(map(_outline, literals(code)))


class _Fill(ast.NodeTransformer):
    """Put pieces of the user's code into a template, at the user's line."""

    def __init__(self, template: str, origin: ast.AST, **pieces: Any) -> None:
        self.pieces = pieces
        tree = ast.parse(template)
        for part in ast.walk(tree):
            ast.copy_location(part, origin)
        self.body: list[Any] = self.visit(tree).body

    def visit_Name(self, name: ast.Name) -> Any:
        return copy.deepcopy(self.pieces.get(name.id, name))

    def visit_Expr(self, statement: ast.Expr) -> Any:
        if getattr(statement.value, "id", None) == "BODY":
            return self.visit(statement.value)
        return self.generic_visit(statement)


def _container(change: ast.AST) -> str:
    """The name in `name[i] = ...` or `name.append(...)`, or else nothing."""
    match change:
        case ast.Subscript(ast.Name(name)):
            return name
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "append"))):
            return name
    return ""


class _Identities(ast.NodeTransformer):
    def visit_Compare(self, test: ast.Compare) -> Any:
        self.generic_visit(test)
        match test:
            case ast.Compare(left, [ast.Is() | ast.IsNot() as op], [right]):
                call = "_traced_is(A, B)" if isinstance(op, ast.Is) else "not _traced_is(A, B)"
                return _Fill(call, test, A=left, B=right).body[0].value
        return test


class _Loops(ast.NodeTransformer):
    def __init__(self) -> None:
        self.bound: set[str] = set()  # names given a value so far, in source order

    def visit_arg(self, argument: ast.arg) -> Any:
        self.bound.add(argument.arg)
        return argument

    def visit_Name(self, name: ast.Name) -> Any:
        if isinstance(name.ctx, ast.Store):
            self.bound.add(name.id)
        return name

    def visit_For(self, loop: ast.For) -> Any:
        parts = [part for statement in loop.body for part in ast.walk(statement)]
        changed = [p for p in parts if isinstance(getattr(p, "ctx", None), ast.Store | ast.Del)]
        changed += [p for p in parts if isinstance(p, ast.Expr)]
        containers = {_container(p) for p in changed if not isinstance(p, _NAMES)}
        if (
            loop.orelse
            or any(isinstance(p, ast.stmt) and not isinstance(p, _PLAIN) for p in parts)
            or not containers <= self.bound
        ):
            return self.generic_visit(loop)
        targets = {p.id for p in ast.walk(loop.target) if isinstance(p, ast.Name)}
        names = ({p.id for p in changed if isinstance(p, ast.Name)} | containers) - targets
        carried = names & self.bound
        template = _LOOP.format(
            carried=", ".join(sorted(carried)),
            passing=" = ".join(sorted(targets | (names - carried))),
        )
        return _Fill(template, loop, ITERABLE=loop.iter, TARGET=loop.target, BODY=loop.body).body

    def visit_ListComp(self, comprehension: ast.ListComp | ast.GeneratorExp) -> Any:
        names_a_value = any(isinstance(p, ast.NamedExpr) for p in ast.walk(comprehension))
        if len(comprehension.generators) > 1 or names_a_value:
            return comprehension
        (clause,) = comprehension.generators
        iterable, clause.iter = self.visit(clause.iter), ast.Name("_traced_it", ast.Load())
        comprehension.elt = self.visit(comprehension.elt)
        keep = ast.BoolOp(ast.And(), [ast.Constant(True), *clause.ifs, ast.Constant(True)])
        pieces = {"ELEMENT": comprehension.elt, "TARGET": clause.target, "KEEP": keep}
        lazy = isinstance(comprehension, ast.GeneratorExp)
        pieces["BUILD"] = ast.Name("_traced_generate" if lazy else "_traced_comprehend", ast.Load())
        filled = _Fill(
            _COMPREHENSION, comprehension, ITERABLE=iterable, ORIGINAL=comprehension, **pieces
        )
        return filled.body[0].value

    def visit_GeneratorExp(self, node: ast.GeneratorExp) -> Any:
        return self.visit_ListComp(node)
