package dev.weir;

import dev.weir.journal.Journal;
import dev.weir.journal.Snapshots;
import dev.weir.journal.Store;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;

/** Faults that the crash simulation must catch, to show that it can fail. */
enum PlantedBug {
    NONE,
    /** An event is acknowledged, and its rows given, before it is on disk. */
    FORCE_DOES_NOTHING,
    /** A snapshot claims one record fewer than it covers. */
    SNAPSHOT_OFF_BY_ONE,
    /** Retention deletes records that a recovery needs. */
    RETENTION_IGNORES_SNAPSHOTS,
    /** The sink stores its number apart from its rows. */
    SINK_COMMITS_IN_TWO_STEPS;

    private interface Interceptor {
        Object call(Method method, Object[] arguments) throws Throwable;
    }

    Store plantIn(Store store) {
        if (this == NONE) {
            return store;
        }
        Journal journal = proxy(Journal.class, (method, arguments) -> {
            if (this == FORCE_DOES_NOTHING && method.getName().equals("force")) {
                return store.journal().lastSequence();
            }
            if (this == RETENTION_IGNORES_SNAPSHOTS && method.getName().equals("retain")) {
                arguments[0] = Long.MAX_VALUE;
            }
            return method.invoke(store.journal(), arguments);
        });
        Snapshots snapshots = proxy(Snapshots.class, (method, arguments) -> {
            if (this == SNAPSHOT_OFF_BY_ONE && method.getName().equals("list") && !arguments[0].equals("definition")) {
                return store.snapshots().list((String) arguments[0]).stream()
                        .map(sequence -> sequence - 1)
                        .toList();
            }
            if (this == SNAPSHOT_OFF_BY_ONE
                    && !method.getName().equals("write")
                    && arguments.length > 1
                    && !arguments[0].equals("definition")) {
                arguments[1] = (Long) arguments[1] + 1;
            }
            return method.invoke(store.snapshots(), arguments);
        });
        return proxy(Store.class, (method, arguments) -> switch (method.getName()) {
            case "journal" -> journal;
            case "snapshots" -> snapshots;
            default -> method.invoke(store, arguments);
        });
    }

    private static <T> T proxy(Class<T> type, Interceptor interceptor) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (self, method, arguments) -> {
                    try {
                        return interceptor.call(method, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }));
    }
}
