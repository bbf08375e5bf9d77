//! Results as Markdown, ready for docs/performance.md.

use crate::Timing;

/// A number to three significant digits, or whole when it is larger.
pub fn figure(value: f64) -> String {
    let decimals = [100.0, 10.0, 1.0].iter().filter(|&&limit| value.abs() < limit).count();
    format!("{value:.decimals$}")
}

/// A table that prints each row as soon as it is known.
pub struct Table {
    columns: Vec<String>,
}

impl Table {
    /// Prints the title and the column heads. The first column holds the rows' labels.
    pub fn new(title: &str, columns: &[&str]) -> Self {
        println!("\n{title}\n\n| {} |\n|---|{}", columns.join(" | "), "---:|".repeat(columns.len() - 1));
        Self { columns: columns.iter().map(ToString::to_string).collect() }
    }

    /// A table for [`Table::race`]: kolari, its peers, and how many times faster it is than the fastest of them.
    pub fn versus(title: &str, label: &str, peers: &[&str]) -> Self {
        Self::new(title, &[&[label, "kolari"], peers, &["fastest peer / kolari"]].concat())
    }

    pub fn row(&self, label: &str, cells: impl IntoIterator<Item = String>) {
        let cells: Vec<_> = cells.into_iter().collect();
        assert_eq!(1 + cells.len(), self.columns.len());
        println!("| {label} | {} |", cells.join(" | "));
    }

    /// Prints a race in nanoseconds, each contestant in the column of its name. A peer that sat out gets a blank.
    pub fn race(&self, label: &str, timings: &[Timing]) {
        assert!(timings.iter().all(|timing| self.columns.iter().any(|column| column == timing.name)));
        let time_of = |name: &String| Some(timings.iter().find(|timing| timing.name == name)?.nanoseconds);
        let times: Vec<_> = self.columns[1..self.columns.len() - 1].iter().map(time_of).collect();
        let fastest_peer = times[1..].iter().flatten().copied().min_by(f64::total_cmp);
        let lead = fastest_peer.zip(times[0]).map(|(peer, ours)| format!("{:.1}", peer / ours));
        self.row(label, times.iter().map(|time| time.map(figure)).chain([lead]).map(Option::unwrap_or_default));
    }
}
