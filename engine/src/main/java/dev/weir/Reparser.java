package dev.weir;

/**
 * Reads the {@linkplain Event#raw raw records} of a journal again, so that a replay can use another schema. Each query that needs it
 * calls it from its own thread, so several threads may call it at once.
 */
@FunctionalInterface
public interface Reparser {
    /**
     * Sets the time and fields of {@code event}, which the engine then adds. The array is valid only during the call.
     *
     * @param context the {@linkplain Source#context(String) context} of the source at this record
     */
    void parse(String source, String context, byte[] utf8, int offset, int length, Event event);
}
