//! Calls that can be made any size, for the hook's benchmark and for the tests of its limits. They are only judged.

use serde_json::{Value, json};

/// A name, and a text in which the part between `«` and `»` is repeated, with `§` as its number.
pub type Shape = (&'static str, &'static str);

/// Ordinary commands, whose time and memory should grow with their size.
pub const COMMANDS: &[Shape] = &[
    ("statements", "«echo a§\n»"),
    ("assignments", "«name§=1\n»"),
    ("exports and shells", "«export NAME§=1; own§=1; sh -c :\n»"),
    ("functions and subshells", "«task§() { :; }; (other() { :; }; name§=1)\n»"),
    ("aliases", "«alias name§=ls\n»"),
    ("appends to a text", "«text+=word§\n»"),
    ("appends to an array", "«list+=(word§); : ${list[0]}\n»"),
    ("an array's length and last element", "«list+=(word§); : ${#list[@]} ${list[-1]} ${list[999999]}\n»"),
    ("a text that is set to itself and more", "text=\n«text=\"$text word§\"\n»"),
    ("an array that is set to itself and more", "list=()\n«list=(\"${list[@]}\" word§)\n»"),
    ("appends in a function", "add() { text+=$1; }\n«add word§\n»"),
    ("added arguments", "«set -- \"$@\" word§\n»"),
    ("shifts", "task() { for item; do : $1; shift; done; }; task «argument§ »"),
    ("one pipeline", "«cat -n | »cat"),
    ("one chain", "«tool && name§=1 && »:"),
    ("alternatives", "«tool || name§=1\n»"),
    ("ifs", "«if tool; then name§=1; fi\n»"),
    ("one case", "case $UNKNOWN in\n«word§) name§=1;;\n»esac"),
    ("loops", "«while tool; do name§=1; done\n»"),
    ("one loop", "for item in «word§ »; do : $item; done"),
    ("locals and folders", "task() {\n«local name§=1; pushd .; (:)\n»}; task"),
    ("substitutions", "«name§=$(tool)\n»"),
    ("here-documents", "«cat <<END\nline §\nEND\n»"),
    ("one here-document", "cat > notes.txt <<END\n«Line § costs $5, in ${HOME}: const a = {\n»END"),
    ("one word", "echo «a»"),
    ("one quoted word", "echo \"«{\\\"key§\\\": [1, 2]}, »\""),
];

/// A few lines that unfold into far more than they are, and are cut short.
pub const BOMBS: &[Shape] = &[
    ("a doubling text", "text=ab\n«text=$text$text\n»"),
    ("a doubling array", "list=(a)\n«list+=(\"${list[@]}\")\n»"),
    ("doubling arguments", "set -- a\n«set -- \"$@\" \"$@\"\n»"),
    ("braces", ": «{1..4000} »"),
    (
        "nested loops",
        "«for a in 1 2 3 4 5 6 7 8 9; do for b in {1..200}; do for c in {1..200}; do :; done; done; done\n»",
    ),
];

/// The text of a shape, of about `bytes` and no more.
pub fn grown(shape: &str, bytes: usize) -> String {
    let (start, rest) = shape.split_once('«').unwrap();
    let (repeated, end) = rest.split_once('»').unwrap();
    let mut text = start.to_owned();
    for piece in (1..).map(|number| repeated.replace('§', &number.to_string())) {
        if text.len() + piece.len() + end.len() > bytes {
            break;
        }
        text += &piece;
    }
    text + end
}

/// Ordinary calls of other tools, each of about `bytes`: a name, the tool and its input.
pub fn other_tools(bytes: usize) -> [(&'static str, &'static str, Value); 4] {
    let text = grown("«An ordinary line of text, number §.\n»", bytes);
    let rows: Vec<_> = text.lines().map(|line| json!({"text": line})).collect();
    let keys: Value = text.lines().map(|line| (line, 1)).collect();
    [
        ("a write", "Write", json!({"file_path": "new.txt", "content": text})),
        ("an edit", "Edit", json!({"file_path": "new.txt", "old_string": "a", "new_string": text})),
        ("MCP rows", "mcp__notes__add_rows", json!({"rows": rows})),
        ("MCP keys", "mcp__notes__add_rows", keys),
    ]
}
