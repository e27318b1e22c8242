package dev.weir.journal;

import java.util.Map;

/** What the JVM must grant, and what Chronicle must be told, before any class of Chronicle loads. */
final class ChronicleRuntime {
    private static final String FLAGS = "--add-opens java.base/java.lang.reflect=ALL-UNNAMED"
            + " --add-exports java.base/sun.nio.ch=ALL-UNNAMED --add-exports java.base/jdk.internal.ref=ALL-UNNAMED";
    private static final String FLAGS_FROM_24 =
            " --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow";

    /** Defaults only: a host that uses Chronicle itself keeps whatever it has set. */
    private static final Map<String, String> SETTINGS = Map.of(
            "chronicle.analytics.disable", "true",
            "chronicle.announcer.disable", "true",
            "chronicle.disk.monitor.disable", "true",
            // Otherwise a host with no logging library is warned that it has none.
            "slf4j.internal.verbosity", "ERROR");

    private ChronicleRuntime() {}

    static void prepare() {
        Module base = Object.class.getModule();
        Module self = ChronicleRuntime.class.getModule();
        if (!base.isOpen("java.lang.reflect", self) || !base.isExported("sun.nio.ch", self)) {
            throw new JournalException("The journal needs these JVM flags: " + FLAGS
                    + (Runtime.version().feature() >= 24 ? FLAGS_FROM_24 : ""));
        }
        SETTINGS.forEach(System.getProperties()::putIfAbsent);
    }
}
