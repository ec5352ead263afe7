//! Prints a Markdown table row by row, as results arrive.

use crate::measurement::Measurement;

const NAME_WIDTH: usize = 42;

/// Columns whose titles start with "vs" hold speed ratios, which are summarised at the end.
pub struct Table {
    title: String,
    /// The titles, which come with the first row.
    columns: Vec<String>,
    rows: Vec<Vec<f64>>,
}

impl Table {
    pub fn new(title: impl Into<String>) -> Table {
        Table { title: title.into(), columns: Vec::new(), rows: Vec::new() }
    }

    /// Adds each VM's time, how many times as fast as each of the others the last one is, and their memory.
    pub fn add_speeds(&mut self, name: &str, all: &[Measurement]) {
        let (subject, rivals) = all.split_last().expect("rjvm has run");
        let times = all.iter().map(|it| (format!("{} ms", it.vm.label), it.milliseconds));
        let ratios = rivals.iter().map(|it| (format!("vs {}", it.vm.label), it.milliseconds / subject.milliseconds));
        let memory = all.iter().filter(|it| it.vm.shows_memory).map(|it| (format!("{} MB", it.vm.label), it.megabytes));
        self.add(name, times.chain(ratios).chain(memory).collect());
    }

    /// Adds a row, each of whose cells has its column's title and its value.
    pub fn add(&mut self, name: &str, cells: Vec<(String, f64)>) {
        let (columns, values): (_, Vec<f64>) = cells.into_iter().unzip();
        if self.rows.is_empty() {
            self.columns = columns;
            println!("\n### {}\n", self.title);
            self.print("", |column| self.columns[column].clone());
            self.print(&"-".repeat(NAME_WIDTH), |column| format!("{}:", "-".repeat(self.columns[column].len() - 1)));
        }
        self.print(name, |column| self.format(column, values[column]));
        self.rows.push(values);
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
