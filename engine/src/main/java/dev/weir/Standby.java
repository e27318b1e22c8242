package dev.weir;

import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Keeps a copy of a primary's state directory, and gives no rows. Safe for any thread.
 *
 * <pre>{@code
 * Standby standby = Standby.start(directory, link, secret, log::warn);
 * standby.keepWarm(() -> gateway(directory));
 * // When the primary is known to be dead:
 * standby.promote();
 * Weir weir = gateway(directory).startFrom(standby);
 * }</pre>
 *
 * @see Weir.Builder#replicate
 */
public sealed interface Standby extends AutoCloseable permits Bridge.SealedStandby {
    /**
     * Follows the primary that has the same secret. The directory is new, a standby's, or a former primary's. The standby closes the
     * link, and its own threads call {@code warnings}, also with the failure that stops it. That handler may promote or close it.
     */
    static Standby start(Path directory, Link link, String secret, Consumer<String> warnings) {
        return new Bridge.SealedStandby(directory, link, secret, warnings);
    }

    /**
     * Runs the queries of such an engine over the records, so that it can take over at once. No sink is opened or called. The standby's
     * thread asks for a builder whenever the primary's queries or streams change. A query that the builder lacks, or has in another form,
     * is still copied.
     */
    void keepWarm(Supplier<Weir.Builder> engine);

    Metrics.OfReplication status();

    /** False once it has been promoted, has closed or has failed. */
    boolean isRunning();

    /**
     * Stops following, makes the directory a primary's under a higher term, and returns that term. The former primary must have stopped:
     * Weir cannot tell. If the copy is not whole yet, this throws a {@link WeirException} and the standby goes on.
     *
     * @see Weir.Builder#startFrom(Standby)
     */
    long promote();

    /** Stops following. If it has failed and no call has thrown that yet, this does. */
    @Override
    void close();
}
