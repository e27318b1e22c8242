package dev.weir.model;

import dev.weir.Query.Mode;
import dev.weir.Row.Change;
import dev.weir.model.Result.Place;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Holds the engine's outcome to the model's, leaving free only the order that the rules leave free. */
final class Agreement {
    private Agreement() {}

    static void check(Scenario scenario, Outcome outcome) {
        Model model = new Model(scenario);
        same("rejects", model.rejects, outcome.rejects);
        if (scenario.shape.mode == Mode.COMPLETE) {
            checkTables(scenario, model, outcome);
        } else {
            checkChanges(model, outcome);
        }
        same("counts", model.counts(), outcome.counts());
    }

    private static void checkTables(Scenario scenario, Model model, Outcome outcome) {
        List<List<Result>> tables = tables(outcome);
        require(model.moments.size() == tables.size(), "tables", model.moments, tables);
        for (int i = 0; i < tables.size(); i++) {
            List<Result> expected = model.moments.get(i);
            List<Result> actual = tables.get(i);
            require(
                    scenario.shape.order == null ? matchInAnyOrder(expected, actual) : matchInOrder(expected, actual),
                    "table " + i,
                    expected,
                    actual);
        }
    }

    private static void checkChanges(Model model, Outcome outcome) {
        int from = 0;
        for (List<Result> expected : model.moments) {
            List<Result> actual = outcome.rows.subList(from, Math.min(from + expected.size(), outcome.rows.size()));
            require(matchInAnyOrder(expected, actual), "rows from index " + from, model.moments, outcome.rows);
            same("the ends of closed windows", closedEnds(expected), closedEnds(actual));
            checkDeletionsComeFirst(actual);
            from += expected.size();
        }
        require(from == outcome.rows.size(), "rows", model.moments, outcome.rows);
    }

    private static List<Long> closedEnds(List<Result> rows) {
        return rows.stream()
                .filter(row -> row.change() == Change.CLOSED)
                .map(row -> row.place().end())
                .toList();
    }

    /** A session's replacement is a row of its key whose window covers it. */
    private static void checkDeletionsComeFirst(List<Result> rows) {
        for (int i = 0; i < rows.size(); i++) {
            Place deleted = rows.get(i).place();
            boolean replaced = rows.get(i).change() == Change.DELETED
                    && rows.subList(0, i).stream()
                            .anyMatch(row -> row.change() != Change.DELETED && covers(row.place(), deleted));
            require(!replaced, "order", "a deletion before its replacement", rows);
        }
    }

    private static boolean covers(Place wide, Place narrow) {
        return wide.key().equals(narrow.key())
                && wide.start() <= narrow.start()
                && wide.end() >= narrow.end()
                && !wide.equals(narrow);
    }

    /** The result table, whatever the mode; every row in it counts as closed. */
    static List<Result> resultTable(Shape shape, List<List<Result>> moments) {
        if (shape.mode == Mode.COMPLETE) {
            return moments.get(moments.size() - 1);
        }
        List<Result> rows = moments.stream().flatMap(List::stream).toList();
        if (!shape.isAggregated()) {
            return rows;
        }
        Map<Place, Result> table = new HashMap<>();
        rows.forEach(row -> table.put(row.place(), row.change() == Change.DELETED ? null : row.as(Change.CLOSED)));
        return table.values().stream().filter(row -> row != null).toList();
    }

    /** In complete mode the tables, and otherwise one list of all rows. */
    static List<List<Result>> tables(Outcome outcome) {
        List<Integer> starts = outcome.tableStarts.isEmpty() ? List.of(0) : outcome.tableStarts;
        return IntStream.range(0, starts.size())
                .mapToObj(i -> outcome.rows.subList(
                        starts.get(i), i + 1 < starts.size() ? starts.get(i + 1) : outcome.rows.size()))
                .toList();
    }

    private static boolean matchInOrder(List<Result> expected, List<Result> actual) {
        return expected.size() == actual.size()
                && IntStream.range(0, actual.size())
                        .allMatch(i -> expected.get(i).matches(actual.get(i)));
    }

    static boolean matchInAnyOrder(List<Result> expected, List<Result> actual) {
        List<Result> unmatched = new ArrayList<>(actual);
        return expected.size() == actual.size()
                && expected.stream()
                        .allMatch(row -> unmatched.stream()
                                .filter(row::matches)
                                .findFirst()
                                .map(unmatched::remove)
                                .orElse(false));
    }

    static void same(String what, Object expected, Object actual) {
        require(expected.equals(actual), what, expected, actual);
    }

    static void require(boolean holds, String what, Object expected, Object actual) {
        if (!holds) {
            throw new AssertionError(what + " differ\nexpected: " + expected + "\nactual:   " + actual);
        }
    }
}
