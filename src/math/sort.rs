//! A sort for lists that are short, or seldom sorted.

/// Sorts by Williams's heapsort. The standard sort is faster, but each type that uses it adds some 7 KB to the library.
#[inline(never)]
pub fn sort_by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    // The first rounds build the heap. Each of the others moves its root to the end.
    for round in (0..items.len() + items.len() / 2).rev() {
        let (mut parent, end) = (round.saturating_sub(items.len()), round.min(items.len()));
        if round < items.len() {
            items.swap(0, round);
        }
        while 2 * parent + 1 < end {
            let left = 2 * parent + 1;
            let child = left + usize::from(left + 1 < end && key(&items[left]) < key(&items[left + 1]));
            if key(&items[parent]) >= key(&items[child]) {
                break;
            }
            items.swap(parent, child);
            parent = child;
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn agrees_with_the_standard_sort() {
        let mut random = fastrand::Rng::with_seed(1);
        for length in 0..100 {
            let mut items: Vec<u8> = (0..length).map(|_| random.u8(..40)).collect();
            let mut expected = items.clone();
            expected.sort();
            super::sort_by_key(&mut items, |&item| item);
            assert_eq!(items, expected);
        }
    }
}
