package dev.weir.internal.graph;

/** The ids under which a snapshot stores the parts of a query. They name an operator's place in the query, and never change. */
public final class SectionIds {
    public static final String COUNTERS = "counters";
    public static final String TIME = "time";
    public static final String DEDUP = "dedup";
    public static final String WINDOWS = "windows";
    public static final String TRIGGER = "trigger";
    public static final String CHANGELOG = "changelog";

    private SectionIds() {}
}
