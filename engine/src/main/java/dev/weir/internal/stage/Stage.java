package dev.weir.internal.stage;

import static dev.weir.internal.access.ApiAccess.API;

import dev.weir.EventStream;
import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.Weir;
import dev.weir.internal.api.RunningWeir;
import dev.weir.internal.api.Streams;
import dev.weir.internal.plan.Node;
import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.plan.Window;
import java.time.ZoneId;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A part of a query. Engines that each take some of its inputs' keys, under one watermark, together give its rows.
 *
 * @param tables the lookup tables that each engine needs whole
 * @param handoff how a later stage reads its rows; null for the last
 * @param steps what it does, in words
 */
public record Stage(
        String name,
        Query query,
        List<Input> inputs,
        List<EventStream> tables,
        @Nullable Handoff handoff,
        Split split,
        List<String> steps) {
    /** How its input can be shared out. */
    public enum Split {
        BY_KEY,
        /** It keeps no state. */
        ANY_WAY,
        NOT_AT_ALL
    }

    /**
     * One stream of its engines.
     *
     * @param origin the name of the query's stream that feeds it, or of an earlier stage
     */
    public record Input(EventStream stream, String origin, boolean isOfStage, List<Expr> keys) {
        /** A query of this stream alone, which selects its keys. */
        public Query keyQuery(ZoneId zone) {
            List<Node> nodes = keys.stream().map(API::node).toList();
            return API.newQuery(QueryPlan.projection(Streams.read(stream), nodes, zone, false), keys, List.of());
        }
    }

    /** The stages of a query, each after those that it reads. */
    public static List<Stage> of(List<EventStream> streams, Query query) {
        return new StagePlanner(streams, query).stages();
    }

    public List<EventStream> streams() {
        return Stream.concat(inputs.stream().map(Input::stream), tables.stream())
                .toList();
    }

    /** Whether each engine must learn the greatest time of the whole input before its end, since unfinished bars end there. */
    public boolean needsGreatestTime() {
        return split == Split.BY_KEY
                && API.plan(query).withViews().stream().anyMatch(step -> step.window() instanceof Window.Bars);
    }

    /** The watermark of the rows that an engine of this stage hands on, if a later stage goes by their time. */
    public OptionalLong outputWatermark(Weir engine, String queryName) {
        return API.plan(query).handsOn()
                ? OptionalLong.of(((RunningWeir) engine).outputWatermark(queryName))
                : OptionalLong.empty();
    }

    @Override
    public String toString() {
        String what = name + ": " + String.join(", ", steps);
        return switch (split) {
            case BY_KEY ->
                what + "; split by "
                        + inputs.stream()
                                .map(input -> input.keys + (input.origin.isEmpty() ? "" : " of " + input.origin))
                                .collect(Collectors.joining(" and "));
            case ANY_WAY -> what + "; split in any way";
            case NOT_AT_ALL -> what + "; in one task, since it cannot be split by key";
        };
    }
}
