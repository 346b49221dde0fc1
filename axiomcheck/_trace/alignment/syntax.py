"""The part of Python in which edit distances are written, translated to run on symbols.

The translation is Python too, and leaves variables, sums, indexing and calls to Python itself.
Whatever could change a container or depend on the letters goes through the `Machine`. Each block
becomes an inner function, so that the machine can run both arms of a branch. For example,
`if a[i] == b[j]: cost = 0` becomes

    def arm():
        nonlocal cost
        cost = 0
        return CONTINUE
    ...
    machine.branch(compare(machine, Eq, a[i], b[j]), arm, other_arm, variables)

A block returns CONTINUE at its end, and otherwise BREAK or the function's result. Syntax that is
not listed here is refused when a run reaches it.
"""

import ast
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from types import CodeType
from typing import Any

from axiomcheck._trace.alignment import operations
from axiomcheck._trace.alignment.machine import BREAK, CONTINUE, Machine
from axiomcheck._trace.alignment.source import Definition, definition_of
from axiomcheck._trace.alignment.values import UNKNOWN, Unrecognised

# It makes the function, given a machine and look-ups of the names around it and of modules.
Translation = Callable[[Machine, Callable[[str], Any], Callable[[str], Any]], Any]
Lines = Iterator[str]
# The translation's own names start with this, so code that has such a name is refused.
_RESERVED = "_0"
_GLOBALS = {
    "__builtins__": {},
    "_0ast": ast,
    "_0operations": operations,
    "_0BREAK": BREAK,
    "_0CONTINUE": CONTINUE,
    "_0UNKNOWN": UNKNOWN,
}
_REFUSE = "_0operations.refuse()"
_JUMPS = (ast.Return, ast.Break, ast.Continue)
_NOT_NAMES = (ast.Subscript, ast.Attribute, ast.Starred)
# These change what a whole function or one of its names means, even where they are never reached.
_DECLARATIONS = (
    *(ast.Global, ast.Nonlocal, ast.Yield, ast.YieldFrom),
    *(ast.ExceptHandler, ast.Match, ast.NamedExpr),
)


def translate(code: CodeType) -> Translation:
    node = definition_of(code)
    for part in ast.walk(node):
        # Inside a class, Python renames whatever starts with two underscores.
        if isinstance(part, _DECLARATIONS) or _name(part).startswith((_RESERVED, "__")):
            raise Unrecognised
    body = [*_Scope().function("_0function", node), "return _0function"]
    made = dict(_GLOBALS)
    try:
        exec("\n".join(_suite("def _0make(_0machine, _0outer, _0imported):", body)), made)
    except SyntaxError:  # The blocks are nested too deeply for Python.
        raise Unrecognised from None
    return made["_0make"]  # type: ignore[return-value]


class _Scope:
    """Translates the code of one function or comprehension."""

    def __init__(self, visible: Iterable[str] = (), captured: Iterable[str] = ()) -> None:
        self.visible = frozenset(visible)  # the variables here and in the functions around
        self.captured = frozenset(captured)  # the names that an inner function mentions
        self._numbers = itertools.count()

    def _new_name(self) -> str:
        return f"_0temporary{next(self._numbers)}"

    def function(self, name: str, node: Definition) -> Lines:
        """The definition, without its defaults, which belong to the scope around it."""
        given = node.args
        if given.vararg or given.kwarg:
            raise Unrecognised
        groups = given.posonlyargs, given.args, given.kwonlyargs
        only, usual, named = ([argument.arg for argument in group] for group in groups)
        signature = [*only, *["/"] * bool(only), *usual, *["*"] * bool(named), *named]
        body = node.body if isinstance(node.body, list) else [ast.Return(node.body)]
        parameters, variables = {*only, *usual, *named}, _bound(body)
        inner = (p for part in body for p in ast.walk(part) if isinstance(p, Definition))
        captured = (_name(part) for function in inner for part in ast.walk(function))
        scope = _Scope(self.visible | parameters | variables, captured)
        lines = [f"{variable} = _0UNKNOWN" for variable in sorted(variables - parameters)]
        lines += [*_accessor(sorted(variables)), "_0machine.step()", *scope.block(body, "None")]
        return _suite(f"def {name}({', '.join(signature)}):", lines)

    def block(self, statements: Sequence[ast.stmt], end: str = "_0CONTINUE") -> Lines:
        """`end` is the block's result if it runs to its end."""
        for at, statement in enumerate(statements):
            if isinstance(statement, ast.If) and _contains(statement, _JUMPS):
                # If only one arm leaves the block, the rest of the block belongs to the other.
                rest = self._new_name()
                yield from self._inner(f"{rest}()", statements[at + 1 :], end)
                yield from self._branch(statement, rest)
                return
            yield from self._statement(statement)
        yield f"return {end}"

    def _inner(self, head: str, statements: Sequence[ast.stmt], end: str = "_0CONTINUE") -> Lines:
        shared = [f"nonlocal {name}" for name in sorted(_bound(statements))]
        return _suite(f"def {head}:", [*shared, *self.block(statements, end)])

    def _branch(self, node: ast.If, rest: str = "") -> Lines:
        """`rest` names the function with which an arm goes on, if it does not jump."""
        arms = []
        for statements in node.body, node.orelse:
            arms.append(rest if rest and not statements else self._new_name())
            if arms[-1] != rest:
                end = f"{rest}()" if rest else "_0CONTINUE"
                yield from self._inner(f"{arms[-1]}()", statements, end)
        (then, orelse), test = arms, self._new_name()
        yield f"{test} = {self.value(node.test)}"
        both = f"_0machine.branch({test}, {then}, {orelse}, _0variables)"
        result = f"{then}() if {test} is True else {orelse}() if {test} is False else {both}"
        yield f"return {result}" if rest else result

    def _loop(self, values: str, body: list[ast.stmt]) -> Lines:
        turn, result = self._new_name(), self._new_name()
        yield from self._inner(f"{turn}(_0item)", body)
        yield f"if ({result} := _0machine.loop({values}, {turn})) is not _0CONTINUE:"
        yield f"    return {result}"

    def _statement(self, node: ast.stmt) -> Lines:
        match node:
            case ast.Assign(targets, right):
                yield f"{(value := self._new_name())} = {self.value(right)}"
                for target in targets:
                    yield from self._store(target, value)
            case ast.AnnAssign(target, _, ast.expr() as right):
                yield from self._statement(ast.Assign([target], right))
            case ast.AugAssign(ast.Name(name) as target, op, right):
                yield from self._store(target, _call("updated", _op(op), name, self.value(right)))
            case ast.AugAssign(ast.Subscript(owner, index), op, right):
                yield f"{(container := self._new_name())} = {self.value(owner)}"
                yield f"{(key := self._new_name())} = {self.value(index)}"
                value = _call("updated", _op(op), f"{container}[{key}]", self.value(right))
                yield _call("set_item", container, key, value)
            case ast.Assert(test):
                yield f"{self.value(test)} or {_REFUSE}"
            case ast.Expr(value):
                yield self.value(value)
            case ast.If():
                yield from self._branch(node)
            case ast.For(target, source, body, []):
                take = ast.Assign([target], ast.Name("_0item", ast.Load()))
                yield from self._loop(_call("each", self.value(source)), [take, *body])
            case ast.While(test, body, []):
                leave = ast.If(test, [], [ast.Break()])
                yield from self._loop("_0operations.FOREVER", [leave, *body])
            case ast.Return(result):
                yield f"return {self.value(result or ast.Constant(None))}"
            case ast.Break():
                yield "return _0BREAK"
            case ast.Continue():
                yield "return _0CONTINUE"
            case ast.Pass():
                pass
            case ast.Import([ast.alias(module, alias)]) if "." not in module:
                yield from self._store(ast.Name(alias or module), f"_0imported({module!r})")
            case ast.ImportFrom(str(module), [ast.alias(member, alias)], 0):
                value = _call("attribute", f"_0imported({module!r})", repr(member))
                yield from self._store(ast.Name(alias or member), value)
            case ast.FunctionDef(name) if _has_plain_head(node):
                yield from self.function(value := self._new_name(), node)
                value = f"_0machine.defined({value})"
                for decorator in reversed(node.decorator_list):
                    value = f"{self.value(decorator)}({value})"
                yield from self._store(ast.Name(name), value)
            case _:
                yield _REFUSE

    def _store(self, target: ast.expr, value: str) -> Lines:
        match target:
            case ast.Name(name):
                yield f"{name} = {value}"
                if name in self.captured:
                    yield "_0machine.version += 1"
            case ast.Subscript(owner, index):
                yield _call("set_item", self.value(owner), self.value(index), value)
            case ast.Tuple(parts) | ast.List(parts):
                names = [self._new_name() for _ in parts]
                yield f"[{', '.join(names)}] = {_call('each', value)}"
                for part, name in zip(parts, names, strict=True):
                    yield from self._store(part, name)
            case _:
                yield _REFUSE

    def value(self, node: ast.expr) -> str:
        value = self.value
        match node:
            case ast.Constant():
                return f"({ast.unparse(node)})"
            case ast.Name(name):
                if name in self.visible or name.startswith(_RESERVED):
                    # It may have no value in the real code, which would then raise.
                    return f"({name} if {name} is not _0UNKNOWN else {_REFUSE})"
                return f"_0outer({name!r})"
            case ast.BinOp(left, ast.Add() | ast.Sub() as op, right):
                return f"({value(left)} {'+' if isinstance(op, ast.Add) else '-'} {value(right)})"
            case ast.BinOp(left, op, right):
                return _call("arithmetic", _op(op), value(left), value(right))
            case ast.UnaryOp(ast.USub(), ast.Constant() as number):
                return f"(-{value(number)})"
            case ast.UnaryOp(ast.USub(), operand):
                return _call("arithmetic", _op(ast.Sub()), "0", value(operand))
            case ast.UnaryOp(ast.Not(), operand):
                return _call("negation", value(operand))
            case ast.Compare(left, [op], [right]):
                return _call("compare", _op(op), value(left), value(right))
            case ast.Compare(left, [low, high], [ast.Name() as middle, right]):
                halves = ast.Compare(left, [low], [middle]), ast.Compare(middle, [high], [right])
                return value(ast.BoolOp(ast.And(), list(halves)))
            case ast.BoolOp(op, parts):
                word = " or " if isinstance(op, ast.Or) else " and "
                return f"({word.join(map(value, parts))})"
            case ast.IfExp(test, body, orelse):
                arms = f"lambda: {value(body)}, lambda: {value(orelse)}"
                return f"_0machine.branch({value(test)}, {arms})"
            case ast.Subscript(owner, index):
                return f"{value(owner)}[{value(index)}]"
            case ast.Slice(lower, upper, step):
                ends = (value(part or ast.Constant(None)) for part in (lower, upper, step))
                return f"_0operations.SLICE({', '.join(ends)})"
            case ast.Tuple(parts):
                return f"({''.join(f'{value(part)}, ' for part in parts)})"
            case ast.List(parts):
                return f"[{', '.join(map(value, parts))}]"
            case ast.Dict([], []):
                return _call("empty_dict")
            case ast.ListComp(element, [ast.comprehension(target, source, [], 0)]):
                return self._comprehension(element, target, source)
            case ast.Attribute(owner, name):
                return _call("attribute", value(owner), repr(name))
            case ast.Call(function, arguments, keywords) if all(k.arg for k in keywords):
                named = (f"{keyword.arg}={value(keyword.value)}" for keyword in keywords)
                return f"{value(function)}({', '.join([*map(value, arguments), *named])})"
            case ast.Lambda(ast.arguments([], given, None, [], _, None, []), body):
                names = [argument.arg for argument in given]
                result = _Scope(self.visible.union(names)).value(body)
                return f"_0machine.defined(lambda {', '.join(names)}: _0machine.step() or {result})"
        return _REFUSE

    def _comprehension(self, element: ast.expr, target: ast.expr, source: ast.expr) -> str:
        # A function that is made in here would see the variables change from turn to turn.
        if _contains(element, Definition) or _contains(target, _NOT_NAMES):
            return _REFUSE
        scope = _Scope(self.visible | _bound([target]))
        values = _call("turns", self.value(source), repr(_pattern(target)))
        return f"[{scope.value(element)} for {ast.unparse(target)} in {values}]"


def _has_plain_head(node: ast.FunctionDef) -> bool:
    """Whether its `def` evaluates no default, and no call in an annotation."""
    calls = any(_contains(part, ast.Call) for part in (node.args, node.returns) if part)
    return not (node.args.defaults or node.args.kwonlyargs or calls)


def _pattern(target: ast.expr) -> list[Any] | None:
    return list(map(_pattern, target.elts)) if isinstance(target, ast.Tuple | ast.List) else None


def _accessor(variables: list[str]) -> Lines:
    """A function that gives the values of the variables, and sets them if it is given new ones."""
    listed = f"[{', '.join(variables)}]"
    yield "def _0variables(_0new=None):"
    yield from (f"    nonlocal {name}" for name in variables)
    yield f"    _0old = {listed}"
    yield f"    {listed} = _0new or _0old"
    yield "    return _0old"


def _suite(head: str, body: Iterable[str]) -> Lines:
    yield head
    yield from (f"    {line}" for line in body)


def _call(function: str, *arguments: str) -> str:
    return f"_0operations.{function}({', '.join(['_0machine', *arguments])})"


def _op(operator: ast.AST) -> str:
    return f"_0ast.{type(operator).__name__}"


def _contains(node: ast.AST, kinds: Any) -> bool:
    return any(isinstance(part, kinds) for part in ast.walk(node))


def _name(node: ast.AST) -> str:
    """The variable that this syntax reads or binds, or "" if there is none."""
    match node:
        case ast.Name(name) | ast.arg(name) | ast.FunctionDef(name) | ast.ClassDef(name):
            return name
        case ast.alias(name, alias):
            return alias or name.partition(".")[0]
    return ""


def _bound(nodes: Iterable[ast.AST]) -> set[str]:
    """The names that this syntax makes local to the function around it."""
    names = set()
    for node in nodes:
        if _name(node) and not isinstance(getattr(node, "ctx", None), ast.Load):
            names.add(_name(node))
        elif not isinstance(node, ast.comprehension | ast.Lambda):
            names |= _bound(ast.iter_child_nodes(node))
    return names
