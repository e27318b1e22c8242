package dev.weir.flink.internal.job;

import dev.weir.WeirException;
import dev.weir.cli.internal.Failure;
import dev.weir.formats.read.InputException;
import dev.weir.sql.SqlException;
import java.io.IOException;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;

/** Carries a failure's own words through the layers that Flink wraps around it. */
final class Causes {
    private Causes() {}

    /** A failure that would only come again after a restart. */
    static RuntimeException lasting(String message) {
        return new SuppressRestartsException(Failure.of(message));
    }

    static Throwable forUser(Exception thrown) {
        if (thrown instanceof SqlException || thrown instanceof Failure || thrown instanceof IOException) {
            return thrown;
        }
        Throwable root = thrown;
        while (root.getCause() != null && !(root instanceof Failure)) {
            root = root.getCause();
        }
        if (root instanceof Failure) {
            return root;
        }
        for (Throwable link = thrown; link != null; link = link.getCause()) {
            if (link instanceof WeirException || link instanceof InputException) {
                return Failure.of(String.valueOf(link.getMessage()), thrown);
            }
        }
        if (root instanceof OffsetOutOfRangeException lost) {
            return Failure.of(
                    "the broker no longer has the offsets " + lost.offsetOutOfRangePartitions()
                            + ", which were not read yet. To go on from"
                            + " what it holds now, start the job without its checkpoint.",
                    thrown);
        }
        return Failure.of("the Flink job failed: " + root, thrown);
    }
}
