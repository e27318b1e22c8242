package dev.weir.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A random dataflow, in our SQL and in DuckDB's. Every step has the columns t, k and v, so any step can read any earlier
 * ones. A new kind of step is one more method in the list of {@link #addStep}.
 *
 * <p>It reads the streams a and b and the lookup table m. For DuckDB these also have seq, the order of arrival.
 */
final class RandomDataflow {
    /**
     * A stream or a view.
     *
     * @param ours how our FROM names it, which can be a whole subquery
     * @param unique whether no two rows have the same k and t. Engines settle such ties in different ways
     */
    private record Step(String ours, String duck, boolean unique) {}

    /** The SELECT of a step. */
    private record Body(String ours, String duck, boolean unique) {}

    private static final List<String> STREAMS = List.of("a", "b");

    private final Random random;
    private final List<Step> steps = new ArrayList<>();
    private final List<String> ourViews = new ArrayList<>();
    private final List<String> duckViews = new ArrayList<>();
    final String ours;
    final String duck;

    RandomDataflow(Random random) {
        this.random = random;
        STREAMS.forEach(name -> steps.add(new Step(name, name, true)));
        IntStream.range(0, 1 + random.nextInt(4)).forEach(step -> addStep());
        Body result = random.nextInt(5) == 0 ? fullJoin() : all(newest());
        String views = random.nextBoolean() || ourViews.isEmpty()
                ? ourViews.stream().map(view -> "CREATE VIEW " + view + ";\n").collect(Collectors.joining())
                : "WITH " + String.join(",\n", ourViews) + "\n";
        ours = views + result.ours;
        duck = "WITH " + String.join(",\n", duckViews) + "\n" + result.duck;
    }

    private void addStep() {
        List<Supplier<Body>> kinds = List.of(
                this::filter,
                this::union,
                this::tumble,
                this::hop,
                this::session,
                () -> byTime(newest()),
                this::asOfJoin,
                this::asOfJoin,
                this::intervalJoin,
                this::windowJoin,
                this::latestJoin,
                this::lookupJoin,
                this::rowsFrame,
                this::rangeFrame,
                this::earlierRows,
                this::byArrival,
                this::ranking,
                this::wholePartition,
                this::overGroups);
        add(pick(kinds).get());
    }

    private Step add(Body body) {
        String name = "s" + steps.size();
        boolean inline = random.nextInt(4) == 0;
        if (!inline) {
            ourViews.add(name + " AS (" + body.ours + ")");
        }
        duckViews.add(name + " AS MATERIALIZED (" + body.duck + ")");
        steps.add(new Step(inline ? "(" + body.ours + ")" : name, name, body.unique));
        return newest();
    }

    private static Body all(Step step) {
        return new Body("SELECT t, k, v + 0 FROM " + step.ours, "SELECT t, k, v FROM " + step.duck, step.unique);
    }

    private Body filter() {
        Step input = newest();
        String columns =
                pick("*", "t, k, v", "t + " + interval(3) + " AS t, k, v * 2 AS v", "t, k, coalesce(v, 0) AS v");
        String where = " WHERE " + pick("v > 20", "k <> 'x' OR v < 50", "k IS NOT NULL", "v % 3 <> 0");
        return new Body(
                "SELECT " + columns + " FROM " + input.ours + where,
                "SELECT " + columns + " FROM " + input.duck + where,
                input.unique);
    }

    private Body union() {
        String both = "SELECT t, k, v FROM %s UNION ALL SELECT t, k, " + pick("v", "-v", "7") + " FROM %s";
        Step one = newest();
        Step other = pick(steps);
        return new Body(both.formatted(one.ours, other.ours), both.formatted(one.duck, other.duck), false);
    }

    private Body tumble() {
        Step input = newest();
        int size = 1 + random.nextInt(8);
        boolean start = random.nextBoolean();
        String aggregate = pick("sum(v)", "min(v)", "count(v)", input.unique ? "first(v)" : "max(v)");
        String bucket = "time_bucket(%s, t, TIMESTAMP '1970-01-01')".formatted(interval(size));
        return new Body(
                "SELECT %s AS t, k, %s AS v FROM %s GROUP BY k, tumble(t, '%ds')"
                        .formatted(start ? "window_start" : "window_end", aggregate, input.ours, size),
                "SELECT %s + %s AS t, k, %s AS v FROM %s GROUP BY 1, 2"
                        .formatted(
                                bucket,
                                interval(start ? 0 : size),
                                aggregate.replace("first(v)", "arg_min(v, t)"),
                                input.duck),
                true);
    }

    private Body hop() {
        Step input = newest();
        int slide = 1 + random.nextInt(3);
        int panes = 2 + random.nextInt(2);
        return new Body(
                "SELECT window_start AS t, k, sum(v) AS v FROM %s GROUP BY k, hop(t, '%ds', '%ds')"
                        .formatted(input.ours, slide, slide * panes),
                """
                SELECT time_bucket(%s, t, TIMESTAMP '1970-01-01') - to_seconds(pane * %d) AS t, k, sum(v) AS v
                FROM %s, range(%d) panes(pane) GROUP BY 1, 2""".formatted(interval(slide), slide, input.duck, panes),
                true);
    }

    private Body session() {
        Step input = unique(newest());
        int gap = 1 + random.nextInt(4);
        return new Body(
                "SELECT window_end AS t, k, max(v) AS v FROM %s GROUP BY k, session(t, '%ds')"
                        .formatted(input.ours, gap),
                """
                SELECT max(t) AS t, k, max(v) AS v FROM (
                  SELECT *, count(*) FILTER (WHERE starts) OVER (PARTITION BY k ORDER BY t) AS run FROM (
                    SELECT *, t > lag(t) OVER (PARTITION BY k ORDER BY t) + %s AS starts FROM %s))
                GROUP BY k, run""".formatted(interval(gap), input.duck),
                true);
    }

    private static Body byTime(Step input) {
        String select = "SELECT t, k, sum(v) AS v FROM %s GROUP BY t, k";
        return new Body(select.formatted(input.ours), select.formatted(input.duck), true);
    }

    private Body asOfJoin() {
        Step left = newest();
        Step right = unique(pick(steps));
        String operator = pick(">=", ">", "<=", "<");
        String time = pick("l.t", "l.t + " + interval(2), "l.t - " + interval(1));
        int tolerance = operator.startsWith(">") && random.nextBoolean() ? -1 : random.nextInt(6);
        boolean outer = random.nextBoolean();
        String on = "ON l.k = r.k AND %s %s r.t".formatted(time, operator);
        String near =
                tolerance < 0 ? "r.t IS NOT NULL" : "abs(epoch(%s) - epoch(r.t)) <= %d".formatted(time, tolerance);
        return new Body(
                "SELECT l.t, l.k, %s FROM %s l ASOF %s JOIN %s r %s %s"
                        .formatted(
                                mixed("r.v"),
                                left.ours,
                                outer ? "LEFT" : "",
                                right.ours,
                                on,
                                tolerance < 0 ? "" : "TOLERANCE '" + tolerance + "s'"),
                "SELECT l.t, l.k, %s FROM %s l ASOF LEFT JOIN %s r %s %s"
                        .formatted(
                                mixed("CASE WHEN " + near + " THEN r.v END"),
                                left.duck,
                                right.duck,
                                on,
                                outer ? "" : "WHERE " + near),
                left.unique);
    }

    private Body intervalJoin() {
        String type = pick("", "LEFT", "RIGHT");
        String side = type.equals("RIGHT") || (type.isEmpty() && random.nextBoolean()) ? "r" : "l";
        return join("%s.t, %s.k, %s".formatted(side, side, mixed("r.v")), type, bounded());
    }

    /** Neither side brings a time column, so nothing can follow it. */
    private Body fullJoin() {
        return random.nextInt(3) == 0
                ? join("t, k, " + mixed("r.v"), "FULL", "USING (k, t)")
                : join("l.t, r.t, l.k, r.k, " + mixed("r.v"), "FULL", bounded());
    }

    private Body windowJoin() {
        return join("t, k, " + mixed("r.v"), pick("", "LEFT", "RIGHT"), "USING (t, k)");
    }

    private String bounded() {
        String low = "l.t - " + interval(random.nextInt(4));
        String high = "l.t + " + interval(random.nextInt(4));
        String bounds = pick(
                "r.t BETWEEN " + low + " AND " + high,
                "r.t > " + low + " AND " + high + " >= r.t",
                "r.t < " + high + " AND r.t > l.t - " + interval(2));
        return "ON " + pick("l.k = r.k AND ", "r.k = l.k AND l.v + 0 < r.v AND ", "l.v % 5 = r.v % 5 AND ") + bounds;
    }

    private Body join(String columns, String type, String condition) {
        Step left = newest();
        Step right = pick(steps);
        String select = "SELECT " + columns + " FROM ";
        return new Body(
                select + "%s l %s JOIN %s r ".formatted(left.ours, type, right.ours) + condition,
                select + "%s l %s JOIN %s r ".formatted(left.duck, type, right.duck) + condition,
                false);
    }

    private Body latestJoin() {
        String select = "SELECT l.t, l.k, %s FROM %s l %%s %s JOIN (SELECT * FROM %s WHERE v > %d) r ON l.k = r.k"
                .formatted(mixed("r.v"), pick(STREAMS), pick("", "LEFT"), pick(STREAMS), random.nextInt(50));
        return new Body(select.replace("%s", "LATEST"), select.replace("%s", "ASOF") + " AND l.seq > r.seq", true);
    }

    private Body lookupJoin() {
        Step left = newest();
        String select = "SELECT l.t, k, " + mixed("r.v") + " FROM ";
        String join = " l " + pick("", "LEFT") + " JOIN ";
        return new Body(
                select + left.ours + join + "m r USING (k)",
                select + left.duck + join + "(SELECT k, arg_max_null(v, seq) AS v FROM m GROUP BY k) r USING (k)",
                left.unique);
    }

    private Body rowsFrame() {
        String length = pick("0", "1", "3", "7", "UNBOUNDED");
        return running(unique(newest()), aggregate() + " OVER (w ROWS " + frame(length) + ")", "k");
    }

    /** A frame of RANGE holds all rows of a time, so ties do not matter. */
    private Body rangeFrame() {
        String range = " OVER (w RANGE " + frame(pick(interval(random.nextInt(6)), "UNBOUNDED")) + ")";
        return running(newest(), aggregate() + pick(range, range, " OVER w"), pick("k", "v % 2"));
    }

    private Body earlierRows() {
        String value = pick(
                "lag(v) OVER w",
                "v - lag(v, 2) OVER w",
                "lag(v + 0, 3, -1) OVER w",
                "row_number() OVER w",
                "lag(v) OVER w + count(*) OVER w + rank() OVER (ORDER BY t) - dense_rank() OVER (ORDER BY t)");
        return running(unique(newest()), value, "k");
    }

    private Body running(Step input, String value, String key) {
        String window = " WINDOW w AS (PARTITION BY %s ORDER BY t)".formatted(pick(key, key, key + ", " + bucket()));
        String qualify = pick("", "", " QUALIFY sum(v) OVER w % 3 <> 0");
        return same("SELECT t, k, " + value + " AS v FROM ", input, window + qualify);
    }

    /** The keys of a stream share their times, so here the order of arrival settles many ties. */
    private Body byArrival() {
        String select = "SELECT t, k, %s AS v FROM %s WINDOW w AS (ORDER BY t"
                .formatted(
                        pick("lag(v) OVER w", "row_number() OVER w", aggregate() + " OVER (w ROWS 4 PRECEDING)"),
                        pick(STREAMS));
        return new Body(select + ")", select + ", seq)", true);
    }

    private Body ranking() {
        String function = pick("rank", "dense_rank", "row_number");
        boolean needsUnique = function.equals("row_number");
        String order = pick("v", "v DESC", "v % 4 DESC NULLS FIRST", "k DESC, v % 2") + (needsUnique ? ", k, t" : "");
        String place = "%s() OVER (PARTITION BY %s ORDER BY %s)"
                .formatted(function, pick("t", bucket(), "k, " + bucket()), order);
        String qualify = pick("", " QUALIFY %s %s".formatted(place, pick("= 1", "<= 2", "< 4", "> 1")));
        return same(
                "SELECT t, k, %s * 1000 + coalesce(v, 0) AS v FROM ".formatted(place),
                needsUnique ? unique(newest()) : newest(),
                qualify);
    }

    private Body wholePartition() {
        String over = " OVER (PARTITION BY " + pick("t", bucket(), "k, " + bucket()) + ")";
        return same(
                "SELECT t, k, coalesce(v, 0) - " + aggregate() + over + " AS v FROM ",
                newest(),
                pick("", " QUALIFY v = max(v)" + over, " QUALIFY rank() OVER (PARTITION BY t ORDER BY k) = 1"));
    }

    private Body overGroups() {
        String value = pick(
                "sum(sum(v)) OVER (PARTITION BY k ORDER BY t ROWS 2 PRECEDING)",
                "count(*) - lag(count(*)) OVER (PARTITION BY k ORDER BY t)",
                "max(min(v)) OVER (PARTITION BY t)");
        String rest = " GROUP BY t, k" + pick("", " HAVING count(v) > 0")
                + pick("", " QUALIFY rank() OVER (PARTITION BY t ORDER BY count(*) DESC, k) <= 2");
        Body body = same("SELECT t, k, " + value + " AS v FROM ", newest(), rest);
        return new Body(body.ours, body.duck, true);
    }

    private static Body same(String select, Step input, String rest) {
        return new Body(select + input.ours + rest, select + input.duck + rest, input.unique);
    }

    private String aggregate() {
        return pick("sum(v)", "min(v)", "max(v)", "count(v)", "count(DISTINCT v)", "count(*) FILTER (WHERE v > 40)");
    }

    private String frame(String length) {
        return pick("%s PRECEDING", "BETWEEN %s PRECEDING AND CURRENT ROW").formatted(length);
    }

    /** These widths divide a day, so the engines agree on where a bucket starts. */
    private String bucket() {
        return "time_bucket(" + interval(2 + random.nextInt(5)) + ", t)";
    }

    /** A value that shows which rows were paired, and which side was null. */
    private static String mixed(String right) {
        return "coalesce(l.v, 1000) * 3 - coalesce(" + right + ", 500) AS v";
    }

    private Step unique(Step step) {
        return step.unique ? step : add(byTime(step));
    }

    private Step newest() {
        return steps.get(steps.size() - 1);
    }

    private static String interval(int seconds) {
        return "INTERVAL " + seconds + " SECOND";
    }

    private String pick(String... choices) {
        return pick(List.of(choices));
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
