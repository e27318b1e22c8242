package dev.weir.internal.stage;

import static dev.weir.internal.access.ApiAccess.API;

import dev.weir.Query;
import dev.weir.internal.plan.Lineage;
import java.util.Set;

/** What a tool that merges inputs must know of a query's latest joins. */
public final class LatestJoins {
    private LatestJoins() {}

    /** The streams that a latest join pairs with another stream, so that their order in the journal decides each match. */
    public static Set<String> streamsOf(Query query) {
        return new Lineage(API.plan(query)).streamsJoinedByArrival();
    }
}
