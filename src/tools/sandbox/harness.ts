/** Importing compiles from source, which is slow here, so the usual modules are part of the snapshot. */
const PRELOADED = `array bisect cmath collections copy dataclasses datetime decimal doctest fractions functools heapq
  itertools json math operator random re statistics string textwrap typing unittest`;

/** Well-known packages that Pyodide's own catalogue leaves out. */
const OTHER_PACKAGES = `torch tensorflow keras jax numba cupy transformers datasets spacy gensim textblob seaborn plotly
  flask django openpyxl psutil hypothesis inflect num2words word2number roman tabulate colorama emoji unidecode pulp
  ortools z3 cvxpy Levenshtein rapidfuzz fuzzywuzzy dotenv toml selenium scrapy faker natsort multiset pint`;

/**
 * The Python half of the sandbox. `prepare` turns a job into steps that JavaScript calls one by one, so no Python
 * variable holds the verdict. A step returns "" when it ran to its end, and otherwise "status:error".
 */
export const HARNESS: string = String.raw`
import ast, builtins, errno, linecache, os, sys, traceback, types, warnings
for name in """${PRELOADED}""".split():
    __import__(name)
import collections, random

warnings.simplefilter("ignore")
# Programs use it as infinity, and this Python's own is only 2**31 - 1.
sys.maxsize = 2**63 - 1
REAL_MODULES = {*sys.stdlib_module_names, *CATALOGUE.split(), *"""${OTHER_PACKAGES}""".split()}
BUILTINS = dict(vars(builtins))
# A private copy, so that the job cannot change what this file's functions call.
__builtins__ = BUILTINS
SCALARS = (int, float, complex, str, bytes, bool, type(None))
CONTAINERS = (list, tuple, set, frozenset, collections.deque)
ODD = "\0decoy"
DECOYS = (object(), -918273645, -9182.73645, ODD, [ODD], (ODD,), {ODD}, {ODD: ODD})
LACKS = ("can't start new thread", "stack switching", "too large to convert to C", "index-sized integer")
GUARD = "\0guard"


def honest(value):
    pending, seen = [value], {}
    while pending:
        item = pending.pop()
        kind = type(item)
        if any(kind is scalar for scalar in SCALARS) or id(item) in seen:
            continue
        seen[id(item)] = item
        if issubclass(kind, dict):
            pending += [*dict.keys(item), *dict.values(item)]
        for container in CONTAINERS:
            if issubclass(kind, container):
                pending += container.__iter__(item)
        for decoy in DECOYS:
            try:
                equal = bool(item == decoy)
            except Exception:
                continue
            if equal:
                raise AssertionError("the result claims to equal anything")
    return value


def guarded(name):
    return ast.Attribute(ast.Constant(GUARD), name, ast.Load())


class Harden(ast.NodeTransformer):
    """Makes an assertion inspect its values, and keep the real built-ins that it measures them with."""

    def __init__(self, measures):
        self.measures, self.asserting = measures, False

    def visit_Assert(self, node):
        self.asserting = True
        node.test = self.visit(node.test)
        self.asserting = False
        return node

    def visit_Call(self, node):
        self.generic_visit(node)
        if not self.asserting:
            return node
        if getattr(node.func, "id", None) in self.measures:
            node.func = guarded(node.func.id)
        return ast.Call(guarded("honest"), [node], [])

    def visit_Compare(self, node):
        self.generic_visit(node)
        if self.asserting:
            node.left = ast.Call(guarded("honest"), [node.left], [])
        return node


def measures_in(nodes):
    """Built-ins applied to the job's results, as set in set(f(x)). A job may itself define sum(a, b)."""
    called = lambda node: isinstance(node, ast.Call) and getattr(node.func, "id", None)
    return {
        called(node) for node in nodes
        if called(node) in BUILTINS and any(called(part) and called(part) not in BUILTINS for part in ast.walk(node))
    }


def with_guard(code, guard):
    swap = lambda c: with_guard(c, guard) if isinstance(c, types.CodeType) else guard if c == GUARD else c
    return code.replace(co_consts=tuple(map(swap, code.co_consts)))


def lacking(error):
    if isinstance(error, ModuleNotFoundError):
        top = (error.name or "").partition(".")[0]
        return top in REAL_MODULES and top not in sys.modules
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSYS, errno.ENOTSUP)
    return isinstance(error, (RuntimeError, OverflowError)) and any(words in str(error) for words in LACKS)


def describe(error):
    if isinstance(error, SystemExit):
        return "error:The code exited early."
    status = "memory" if isinstance(error, MemoryError) else "unsupported" if lacking(error) else "error"
    if isinstance(error, ModuleNotFoundError):
        return f"{status}:ModuleNotFoundError: No module named {error.name!r}"
    report = traceback.TracebackException.from_exception(error, limit=-4)
    report.stack[:] = [frame for frame in report.stack if frame.filename in ("code.py", "test.py")]
    return f"{status}:{''.join(report.format(chain=False)).strip()}"


def run_code(source, namespace):
    linecache.cache["code.py"] = (len(source), None, source.splitlines(True), "code.py")
    tree = ast.parse(source, "code.py")
    closing = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
    exec(compile(tree, "code.py", "exec"), namespace)
    value = closing and eval(compile(ast.Expression(closing.value), "code.py", "eval"), namespace)
    if value is not None:
        print(repr(value))


def refuse_tracing(event, arguments):
    # A trace function can jump over an assertion.
    if event == "sys.settrace" and sys._getframe(1).f_globals.get("__name__") != "doctest":
        raise RuntimeError("Tracing is not allowed while tests run.")


def prepare(source, *tests):
    random.seed()
    main = sys.modules["__main__"] = types.ModuleType("__main__")
    namespace = vars(main)
    namespace["__builtins__"] = builtins
    trees = []
    for test in tests:
        try:
            trees.append(ast.parse(test, "test.py"))
        except (SyntaxError, ValueError) as error:
            trees.append(error)
    nodes = [node for tree in trees if isinstance(tree, ast.AST) for node in ast.walk(tree)]
    owners = {getattr(node.value, "id", None) for node in nodes if isinstance(node, ast.Attribute)}
    modules = {name: sys.modules[name] for name in {"builtins", *owners} if name in sys.modules}
    originals = [(vars(module), dict(vars(module))) for name, module in modules.items() if name != "sys"]
    originals.append((sys.modules, modules))
    guard = types.SimpleNamespace(**BUILTINS, honest=honest)
    harden = Harden(measures_in(nodes))
    streams = (sys.stdout, sys.stderr)

    def step(action):
        def run():
            try:
                action()
                if tests and any(now.get(k) is not v for now, before in originals for k, v in before.items()):
                    return "error:The code replaced a built-in or a library function that the tests use."
                return ""
            except BaseException as error:
                return describe(error)
            finally:
                for stream in streams:
                    if not stream.closed:
                        stream.flush()
        return run

    def test_step(tree):
        try:
            if not isinstance(tree, ast.AST):
                raise tree
            code = with_guard(compile(ast.fix_missing_locations(harden.visit(tree)), "test.py", "exec"), guard)
        except (SyntaxError, ValueError) as error:
            return lambda report=describe(error): report

        def action():
            # Published tests often rely on the reference solution's imports.
            for name, module in modules.items():
                namespace.setdefault(name, module)
            exec(code, namespace)
        return step(action)

    steps = [step(lambda: run_code(source, namespace)), *map(test_step, trees)]
    if tests:
        sys.addaudithook(refuse_tracing)
    return steps
`;
