package dev.weir.model;

import static dev.weir.model.ModelWatermark.MINUS_INFINITY;

import dev.weir.Query.Mode;
import dev.weir.Row.Change;
import dev.weir.model.Grid.Span;
import dev.weir.model.Result.Place;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The rules for windows and output modes. It keeps every event of every window, and computes each row afresh. */
final class ModelTable {
    /** How many of its windows an event entered. */
    enum Entered {
        ALL,
        SOME,
        NONE
    }

    private static final class Window {
        final Place place;
        final List<Input> events = new ArrayList<>();
        /** Of a tumbling or sliding window. */
        long number;

        boolean closed;
        Result lastGiven;

        Window(Place place) {
            this.place = place;
        }
    }

    long windowsClosed;

    private final Shape shape;
    private final Consumer<Result> out;
    private final Map<Place, Window> windows = new LinkedHashMap<>();

    private long watermark = MINUS_INFINITY;

    ModelTable(Shape shape, Consumer<Result> out) {
        this.shape = shape;
        this.out = out;
        if (!shape.isWindowed() && shape.keys.isEmpty()) {
            window(Place.withoutWindow(List.of()));
        }
    }

    Entered add(Input event) {

        List<Object> key = Term.identity(shape.keys, event);
        if (shape.gap != null) {
            return addToSession(event, key);
        }
        if (shape.grid == null) {
            window(Place.withoutWindow(key)).events.add(event);
            return Entered.ALL;
        }
        List<Span> all = shape.grid.holding(event.time());
        List<Span> kept = all.stream()
                .filter(span -> watermark < span.end() + shape.lateness)
                .toList();
        for (Span span : kept) {
            Window window = window(span, key);
            window.events.add(event);
            reviseIfClosed(window);
        }
        return kept.isEmpty() ? Entered.NONE : kept.equals(all) ? Entered.ALL : Entered.SOME;
    }

    private Entered addToSession(Input event, List<Object> key) {
        long time = event.time();
        long gap = shape.gap;
        List<Window> kept =
                ofKey(key).stream().filter(session -> !isDropped(session)).toList();
        boolean inside = kept.stream().anyMatch(s -> s.place.start() <= time && time <= s.place.end() + gap);
        boolean overlapsDropped = ofKey(key).stream().anyMatch(s -> isDropped(s) && time <= s.place.end() + gap);
        if (!inside && (watermark > time + gap + shape.lateness || overlapsDropped)) {
            return Entered.NONE;
        }
        List<Window> joined = kept.stream()
                .filter(s -> s.place.start() - gap <= time && time <= s.place.end() + gap)
                .toList();
        Window session = window(new Place(
                joined.stream().mapToLong(s -> s.place.start()).reduce(time, Math::min),
                joined.stream().mapToLong(s -> s.place.end()).reduce(time, Math::max),
                key));
        for (Window part : joined) {
            if (!part.place.equals(session.place)) {
                retract(windows.remove(part.place));
                session.events.addAll(part.events);
            }
        }
        session.events.add(event);
        session.events.sort(Comparator.comparing(Input::line));
        reviseIfClosed(session);
        return Entered.ALL;
    }

    private boolean isDropped(Window session) {
        return watermark > session.place.end() + shape.gap + shape.lateness;
    }

    private boolean isDue(Window window) {
        if (shape.gap != null) {
            return watermark > window.place.end() + shape.gap;
        }
        return watermark >= window.place.end();
    }

    private void reviseIfClosed(Window window) {
        if (isDue(window)) {
            window.closed = true;
            give(window, Change.REVISED);
        }
    }

    void advanceTo(long newWatermark) {
        if (shape.mode != Mode.COMPLETE && shape.isWindowed() && newWatermark > watermark) {
            close(newWatermark, Long.MAX_VALUE);
        }
    }

    void endOfInput(long greatestTime) {
        if (shape.mode == Mode.COMPLETE) {
            windowsClosed += windows.size();
        } else {
            close(Long.MAX_VALUE, greatestTime);
        }
    }

    private void close(long newWatermark, long fillUntil) {
        if (shape.fill != null) {
            fill(newWatermark, fillUntil);
        }
        watermark = newWatermark;
        for (Window window : byEnd()) {
            if (!window.closed && isDue(window)) {
                window.closed = true;
                windowsClosed++;
                give(window, Change.CLOSED);
            }
        }
    }

    /** Makes the empty windows that are about to close. */
    private void fill(long newWatermark, long lastStart) {
        for (Window window : byEnd()) {
            long end = window.place.end();
            long latest = end + shape.fill + shape.grid.slack();
            if (window.events.isEmpty() || latest <= watermark || end > newWatermark) {
                continue;
            }
            for (Span span : shape.grid.endingIn(Math.max(end - 1, watermark), Math.min(latest, newWatermark))) {
                if (isWithin(shape.fill, window.number, span.number()) && span.start() <= lastStart) {
                    window(span, window.place.key());
                }
            }
        }
    }

    /** Measured on the windows' own clock, so that a day of 25 hours is still one day after the one before. */
    private boolean isWithin(long duration, long earlier, long later) {
        return earlier < later && shape.grid.distance(earlier, later) <= duration;
    }

    /** What a trigger does in update mode. */
    void giveOpenRows() {
        byEnd().stream()
                .filter(window -> !window.closed && !window.events.isEmpty())
                .forEach(window -> give(window, Change.OPEN));
    }

    private void give(Window window, Change change) {
        Result row = row(window, change);
        if (!passesHaving(window)) {
            retract(window);
        } else if (change != Change.OPEN || window.lastGiven == null || !isUnchanged(window.lastGiven, row)) {
            window.lastGiven = row;
            out.accept(row);
        }
    }

    private static boolean isUnchanged(Result earlier, Result row) {
        return earlier.values().equals(row.values());
    }

    private void retract(Window window) {
        if (window.lastGiven != null) {
            out.accept(window.lastGiven.as(Change.DELETED));
            window.lastGiven = null;
        }
    }

    /** The row of a key's current window, or null. */
    Result current(List<Object> key, long streamWatermark) {
        long now = windows.values().stream()
                .flatMap(window -> window.events.stream())
                .mapToLong(event -> shape.grid == null ? MINUS_INFINITY : event.time())
                .reduce(streamWatermark, Math::max);
        return ofKey(key).stream()
                .filter(window -> !window.closed && !window.events.isEmpty())
                .filter(window -> shape.grid == null || isFirstToEndAfter(now, window.place))
                .max(Comparator.comparing(window -> window.place.end()))
                .filter(this::passesHaving)
                .map(window -> row(window, Change.OPEN))
                .orElse(null);
    }

    private boolean isFirstToEndAfter(long now, Place place) {
        return now < place.end() && shape.grid.holding(now).get(0).start() == place.start();
    }

    /** What complete mode gives. */
    List<Result> wholeTable(Change change) {
        List<Result> rows = new ArrayList<>();
        byEnd().stream().filter(this::passesHaving).forEach(window -> rows.add(row(window, change)));
        if (shape.order != null) {
            rows.sort(order());
        }
        return rows.stream()
                .limit(shape.limit == null ? rows.size() : shape.limit)
                .toList();
    }

    private Comparator<Result> order() {
        Comparator<Object> ascending = Value::compare;
        Comparator<Object> values = shape.order.descending() ? ascending.reversed() : ascending;
        Comparator<Result> order = Comparator.comparing(
                row -> row.values().get(0),
                shape.order.nullsFirst() ? Comparator.nullsFirst(values) : Comparator.nullsLast(values));
        for (int i = 0; i < shape.keys.size(); i++) {
            int key = i;
            order = order.thenComparing(row -> row.place().key().get(key), Comparator.nullsLast(ascending));
        }
        return order.thenComparing(row -> row.place().start())
                .thenComparing(row -> row.place().end());
    }

    private boolean passesHaving(Window window) {
        return shape.having == null || shape.having.keeps(window.events);
    }

    private Result row(Window window, Change change) {
        List<Object> values = new ArrayList<>();
        shape.measures.forEach(measure -> values.add(measure.of(window.events)));
        if (!shape.previous.isEmpty()) {
            Window earlier = previous(window);
            shape.previous.forEach(measure -> values.add(earlier == null ? null : measure.of(earlier.events)));
        }
        return new Result(change, window.place, values);
    }

    private Window previous(Window window) {
        long reach =
                Math.max(shape.fill == null ? 0 : shape.fill, shape.grid.distance(window.number - 1, window.number));
        return ofKey(window.place.key()).stream()
                .filter(other -> !other.events.isEmpty() && isWithin(reach, other.number, window.number))
                .max(Comparator.comparing(other -> other.number))
                .orElse(null);
    }

    private List<Window> byEnd() {
        return windows.values().stream()
                .sorted(Comparator.comparing(window -> window.place.end()))
                .toList();
    }

    private List<Window> ofKey(List<Object> key) {
        return windows.values().stream()
                .filter(window -> window.place.key().equals(key))
                .toList();
    }

    private Window window(Span span, List<Object> key) {
        Window window = window(new Place(span.start(), span.end(), key));
        window.number = span.number();
        return window;
    }

    private Window window(Place place) {
        return windows.computeIfAbsent(place, Window::new);
    }
}
