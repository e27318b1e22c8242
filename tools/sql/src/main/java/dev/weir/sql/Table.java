package dev.weir.sql;

import java.util.List;

/** What FROM or JOIN reads. */
sealed interface Table {
    /** A stream or a lookup table. The name is empty if the query has no FROM. */
    record Input(String name) implements Table {}

    /**
     * The rows of one SELECT, or of several that UNION ALL joins. Views are told apart by identity.
     *
     * @param depth the length of the longest chain of views that ends in it
     * @param selectsAll whether its columns depend on those of an input
     */
    record View(String name, List<Select> branches, int depth, boolean selectsAll) implements Table {
        static View of(String name, List<Select> branches) {
            int depth = branches.stream()
                    .flatMap(branch -> branch.from().stream())
                    .mapToInt(from -> from.table() instanceof View view ? view.depth : 0)
                    .max()
                    .orElse(0);
            return new View(name, branches, depth + 1, branches.stream().anyMatch(Select::selectsAll));
        }
    }
}
