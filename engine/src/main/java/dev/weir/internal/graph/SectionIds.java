package dev.weir.internal.graph;

import org.jspecify.annotations.Nullable;

/** The ids under which a snapshot stores the parts of a query. They name an operator's place in the query, and never change. Those of a
 * view or a join start with the name of that step. */
public final class SectionIds {
    public static final String COUNTERS = "counters";
    public static final String TIME = "time";
    public static final String DEDUP = "dedup";
    public static final String WINDOWS = "windows";
    public static final String EXHAUSTED = "exhausted";
    public static final String WHOLE = "whole";
    public static final String TRIGGER = "trigger";
    public static final String CHANGELOG = "changelog";

    private SectionIds() {}

    /** The id of a stream's sources and watermark. */
    public static String time(String stream) {
        return stream.isEmpty() ? TIME : TIME + "/" + stream;
    }

    /** Whether a section is that of a step, or of a copy or a part of it. */
    public static boolean isOf(String step, String id) {
        return id.equals(step) || id.startsWith(step + "/") || id.startsWith(step + ",");
    }

    /** The stream whose time a section is, or null. */
    public static @Nullable String streamOf(String id) {
        return id.equals(TIME) ? "" : id.startsWith(TIME + "/") ? id.substring(TIME.length() + 1) : null;
    }
}
