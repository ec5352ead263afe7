//! Prints a Markdown table row by row, as results arrive.

const NAME_WIDTH: usize = 42;

/// Columns whose titles start with "vs" hold speed ratios, which are summarised at the end.
pub struct Table {
    title: String,
    columns: &'static [&'static str],
    rows: Vec<Vec<f64>>,
}

impl Table {
    pub fn new(title: impl Into<String>, columns: &'static [&'static str]) -> Table {
        Table { title: title.into(), columns, rows: Vec::new() }
    }

    pub fn add(&mut self, name: &str, values: &[f64]) {
        if self.rows.is_empty() {
            println!("\n### {}\n", self.title);
            self.print("", |column| self.columns[column].to_owned());
            self.print(&"-".repeat(NAME_WIDTH), |column| format!("{}:", "-".repeat(self.columns[column].len() - 1)));
        }
        self.print(name, |column| self.format(column, values[column]));
        self.rows.push(values.to_vec());
    }

    /// Prints the geometric mean and the minimum of each ratio.
    pub fn summarise(&self) {
        if self.rows.len() > 1 {
            self.print_summary("geometric mean", |ratios| {
                ratios.iter().product::<f64>().powf(1.0 / ratios.len() as f64)
            });
            self.print_summary("worst", |ratios| ratios.iter().copied().fold(f64::INFINITY, f64::min));
        }
    }

    fn print_summary(&self, name: &str, summary: fn(&[f64]) -> f64) {
        self.print(name, |column| {
            let values: Vec<f64> = self.rows.iter().map(|row| row[column]).collect();
            if self.holds_ratios(column) { self.format(column, summary(&values)) } else { String::new() }
        });
    }

    fn holds_ratios(&self, column: usize) -> bool {
        self.columns[column].starts_with("vs")
    }

    fn format(&self, column: usize, value: f64) -> String {
        if self.holds_ratios(column) { format!("{value:.2}x") } else { format!("{value:.1}") }
    }

    fn print(&self, name: &str, cell: impl Fn(usize) -> String) {
        let cells =
            self.columns.iter().enumerate().map(|(column, title)| format!(" {:>1$} |", cell(column), title.len()));
        println!("| {name:NAME_WIDTH$} |{}", cells.collect::<String>());
    }
}
