//! The text formats. They are built as bytes, since `write!` would take longer than finding the solutions.

use nqueens::Solution;

/// How a list of solutions is written.
pub struct Layout {
    pub opening: &'static str,
    pub separator: &'static str,
    pub closing: &'static str,
    solution: fn(&mut Vec<u8>, &[u8]),
}

pub const BOARD: Layout = Layout { opening: "", separator: "\n", closing: "", solution: grid };
pub const LEETCODE: Layout = Layout { opening: "[", separator: ",", closing: "]\n", solution: quoted_rows };
pub const PERM: Layout = Layout { opening: "", separator: "", closing: "", solution: permutation };
pub const JSONL: Layout = Layout { opening: "", separator: "", closing: "", solution: object };

impl Layout {
    /// The text of some solutions, with a separator before each.
    pub fn render(&self, solutions: &[Solution]) -> Vec<u8> {
        let mut text = Vec::new();
        for solution in solutions {
            text.extend(self.separator.as_bytes());
            (self.solution)(&mut text, solution.columns());
        }
        text
    }
}

fn grid(text: &mut Vec<u8>, columns: &[u8]) {
    for &column in columns {
        row(text, columns.len(), column);
        text.push(b'\n');
    }
}

fn quoted_rows(text: &mut Vec<u8>, columns: &[u8]) {
    text.push(b'[');
    joined(text, columns, b',', |text, column| {
        text.push(b'"');
        row(text, columns.len(), column);
        text.push(b'"');
    });
    text.push(b']');
}

fn permutation(text: &mut Vec<u8>, columns: &[u8]) {
    joined(text, columns, b' ', |text, column| number(text, column + 1));
    text.push(b'\n');
}

fn object(text: &mut Vec<u8>, columns: &[u8]) {
    text.extend(br#"{"n":"#);
    number(text, columns.len() as u8);
    text.extend(br#","columns":["#);
    joined(text, columns, b',', |text, column| number(text, column + 1));
    text.extend(br#"],"board":"#);
    quoted_rows(text, columns);
    text.extend(b"}\n");
}

fn row(text: &mut Vec<u8>, size: usize, queen: u8) {
    let start = text.len();
    text.resize(start + size, b'.');
    text[start + usize::from(queen)] = b'Q';
}

/// Writes a number below 100, with no branch on its length, which would often be mispredicted.
fn number(text: &mut Vec<u8>, number: u8) {
    let (tens, units, short) = (b'0' + number / 10, b'0' + number % 10, number < 10);
    text.extend([std::hint::select_unpredictable(short, units, tens), units]);
    text.truncate(text.len() - usize::from(short));
}

fn joined(text: &mut Vec<u8>, columns: &[u8], separator: u8, item: impl Fn(&mut Vec<u8>, u8)) {
    for (index, &column) in columns.iter().enumerate() {
        if index > 0 {
            text.push(separator);
        }
        item(text, column);
    }
}
