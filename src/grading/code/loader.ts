/** Python, since telling a solution from its examples takes Python's own parser. */
const LOADER = String.raw`
import ast, builtins, re, textwrap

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


def load(blocks, tests, namespace):
    statements = []
    for node in (node for block in blocks for node in parse(block)):
        if is_main_guard(node):
            statements += [part for part in node.body if isinstance(part, IMPORTS)]
        else:
            statements.append(node)
    defined = {node.name for node in statements if isinstance(node, DEFINITIONS)}
    tested = {name for test in tests for node in parse(test) for name in used(node)}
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
 * an error counts only in a statement that the tests depend on.
 */
export function programFor(blocks: string[], tests: string[]): string {
  // A JSON string is also a Python string.
  const call = `load(*__import__("json").loads(${JSON.stringify(JSON.stringify([blocks, tests]))}), namespace)`;
  return `exec(${JSON.stringify(`${LOADER}\n${call}`)}, {"namespace": globals()})`;
}
