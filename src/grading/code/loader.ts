/** Python, since telling a solution from its examples takes Python's own parser. */
const LOADER = String.raw`
import ast, builtins, copy, re, textwrap

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)
OPENING = re.compile(r"(?:async +)?(?:def|class) +(\w+) *[(:]")
CONTINUATION = re.compile(r"[\s)\]}#]|$|(?:else|elif|except|finally)\b")


def parse(text):
    """The statements of a text, with a SyntaxError in place of each definition that has one. Prose is left out."""
    lines = textwrap.dedent(text).split("\n")
    if lines and any(line.startswith(">>> ") for line in lines[:2]):
        lines = [line[4:] for line in lines if line.startswith((">>>", "..."))]
    try:
        return ast.parse("\n".join(lines), "reply.py").body
    except SyntaxError:
        pass
    starts = [index for index, line in enumerate(lines) if index == 0 or not CONTINUATION.match(line)]
    found, position = [], 0
    for start in starts:
        if start < position:
            continue
        first_error = None
        for end in [*(later for later in starts if later > start), len(lines)]:
            piece = "\n" * start + textwrap.dedent("\n".join(lines[start:end]))
            try:
                found += ast.parse(piece, "reply.py").body
                position, first_error = end, None
                break
            except SyntaxError as error:
                first_error = first_error or error
                if not (re.search("never closed|triple-quoted", error.msg) or lines[end - 1].startswith("@")):
                    break
        if first_error and (opening := OPENING.match(lines[start].lstrip())):
            first_error.defines = opening[1]
            found.append(first_error)
        elif first_error and start + 1 < len(lines) and len(lines[start].split()) > 2:
            # Code may be indented under a sentence.
            below = textwrap.dedent("\n".join(lines[start + 1:end])).strip()
            if OPENING.match(below) or below.startswith(("import ", "from ")):
                found += parse(below)
    return found


def walk(node):
    return ast.walk(node) if isinstance(node, ast.AST) else ()


def used(node):
    return {part.id for part in walk(node) if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Load)}


def free(node):
    """The names that a statement takes from the top level."""
    if not isinstance(node, DEFINITIONS):
        return used(node)
    own = {part.arg for part in walk(node) if isinstance(part, ast.arg)} | stored(node)
    shared = {name for part in walk(node) if isinstance(part, ast.Global) for name in part.names}
    return used(node) - own | shared


def stored(node):
    return {part.id for part in walk(node) if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store)}


def bound(node):
    if isinstance(node, SyntaxError):
        return {node.defines}
    if isinstance(node, DEFINITIONS):
        return {node.name}
    names = stored(node)
    for part in walk(node):
        if isinstance(part, IMPORTS):
            names |= {(alias.asname or alias.name).partition(".")[0] for alias in part.names}
        elif isinstance(part, DEFINITIONS):
            names.add(part.name)
        elif isinstance(part, ast.Subscript) and isinstance(part.ctx, ast.Store):
            names |= used(part.value)
    return names


def is_main_guard(node):
    return isinstance(node, ast.If) and "__name__" in used(node.test)


def compiles(text):
    try:
        return bool(compile(text, "reply.py", "exec"))
    except (SyntaxError, ValueError):
        return False


def is_stub(node):
    """A function that has only a docstring or a placeholder."""
    return isinstance(node, DEFINITIONS[:2]) and all(
        isinstance(part, (ast.Pass, ast.Raise)) or isinstance(part, ast.Expr) and isinstance(part.value, ast.Constant)
        for part in node.body
    )


def code_in(question):
    """The question's statements. A signature with nothing under it counts as a stub."""
    text = re.sub(r"(?m)^\x60{3}.*$", "", question)
    text = re.sub(r"(?m)^(def .*:)[ \t]*$(?!\s*\n[ \t]+\S)", r"\1 pass", text)
    return [node for node in parse(text) if isinstance(node, ast.AST)]


def completed(stub, block):
    """The whole function, if the block is only its body. A body may have lost its indentation, or its first line's."""
    is_indented = block.lstrip("\n").startswith((" ", "\t")) and not OPENING.match(block.lstrip())
    if re.search(rf"\bdef +{stub.name}\b", block) or compiles(textwrap.dedent(block)) and not is_indented:
        return block
    head = copy.copy(stub)
    head.body = [ast.Pass()]
    signature = ast.unparse(head).removesuffix("    pass")
    bodies = (block, "    " + block.lstrip(), textwrap.indent(block, "    "))
    return next((signature + body for body in bodies if compiles(signature + body)), block)


def provide(given, statements, tested, namespace):
    """Runs the question's imports, helpers and constants that the reply or the tests use, and the reply lacks."""
    own = {name for node in statements if isinstance(node, (*DEFINITIONS, SyntaxError)) for name in bound(node)}
    # Otherwise the question's own code would be graded.
    if not own & tested:
        return
    given = [node for node in given if isinstance(node, (*IMPORTS, *DEFINITIONS, ast.Assign, ast.AnnAssign))]
    given = [node for node in given if isinstance(node, IMPORTS) or not (is_stub(node) or bound(node) & own)]
    given = [node for node in given if not bound(node) & set(vars(builtins)) or isinstance(node, IMPORTS)]
    needed, size = {"*", *tested, *(name for node in statements for name in free(node))} - own, 0
    while size < len(needed):
        size = len(needed)
        needed |= {name for node in given if bound(node) & needed for name in free(node)}
    for node in given:
        if bound(node) & needed:
            try:
                exec(compile(ast.Module([node], []), "question.py", "exec"), namespace)
            except ImportError:
                raise
            except Exception:
                pass


def load(blocks, tests, question, namespace):
    given = code_in(question)
    tested = {name for test in tests for node in parse(test) for name in used(node)}
    stubs = [node for node in given if is_stub(node) and node.name in tested]
    if stubs and not any(stubs[-1].name in bound(node) for block in blocks for node in parse(block)):
        blocks = [completed(stubs[-1], block) for block in blocks]
    statements = []
    for node in (node for block in blocks for node in parse(block)):
        if is_main_guard(node):
            statements += [part for part in node.body if isinstance(part, IMPORTS)]
        else:
            statements.append(node)
    defined = {node.name for node in statements if isinstance(node, DEFINITIONS)}
    provide(given, statements, tested, namespace)
    needed, size = {"*", *tested}, 0
    while size < len(needed):
        size = len(needed)
        needed |= {name for node in statements if bound(node) & needed for name in free(node)}
    needed -= set(vars(builtins)) - defined
    last_definition = max((i for i, node in enumerate(statements) if isinstance(node, DEFINITIONS)), default=-1)

    def is_example(index, node):
        if isinstance(node, DEFINITIONS):
            return False
        if isinstance(node, IMPORTS):
            # As in "from solution import add", at the head of the model's own tests.
            return bool(bound(node) & defined & tested) and index > last_definition
        if isinstance(node, ast.Assert) or "input" in used(node) - defined:
            return True
        if index > last_definition >= 0 and stored(node) & set(vars(builtins)):
            return True
        shows = used(node) & (tested & defined | {"unittest", "doctest", "pytest"} | {"main"} & defined)
        return bool(shows) and not bound(node) & needed

    flags = 0
    for index, node in enumerate(statements):
        if isinstance(node, SyntaxError):
            if node.defines in needed and not any(node.defines in bound(later) for later in statements[index + 1:]):
                raise node
        elif not is_example(index, node):
            try:
                code = compile(ast.Module([node], []), "reply.py", "exec", flags)
                if getattr(node, "module", None) == "__future__":
                    flags |= code.co_flags & __import__("__future__").annotations.compiler_flag
                exec(code, namespace)
            except Exception as error:
                names = bound(node) & needed
                replaced = all(any(name in bound(later) for later in statements[index + 1:]) for name in names)
                if isinstance(error, (MemoryError, OSError)) and not isinstance(error, FileNotFoundError):
                    raise
                if not replaced and not names & defined - {getattr(node, "name", None)}:
                    raise
`;

/**
 * A program that runs the blocks in order, so a later definition replaces an earlier one. It leaves out examples, and
 * an error counts only in a statement that the tests depend on. The question's own code fills in what the blocks lack.
 */
export function programFor(blocks: string[], tests: string[], question = ""): string {
  // A JSON string is also a Python string.
  const call = `load(*__import__("json").loads(${JSON.stringify(JSON.stringify([blocks, tests, question]))}), namespace)`;
  return `exec(${JSON.stringify(`${LOADER}\n${call}`)}, {"namespace": globals()})`;
}
