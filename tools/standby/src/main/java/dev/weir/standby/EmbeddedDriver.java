package dev.weir.standby;

import io.aeron.Aeron;
import io.aeron.driver.MediaDriver;
import io.aeron.driver.ThreadingMode;
import java.lang.System.Logger.Level;
import java.time.Duration;
import org.agrona.CloseHelper;
import org.agrona.concurrent.AgentInvoker;

/** A media driver and its client, with no thread. Whoever uses the link does their work, so no message waits for a hand-over. */
final class EmbeddedDriver {
    /** The driver and its client pause together, as during a long recovery, and must not then take each other for dead. */
    private static final Duration NEVER = Duration.ofDays(365);

    private static final int MOST_CYCLES = 64;

    final Aeron client;

    private final DriverDirectory directory = new DriverDirectory();
    private final MediaDriver driver;
    private final AgentInvoker driverWork;
    private final AgentInvoker clientWork;
    private String lastTrouble = "";

    EmbeddedDriver() {
        MediaDriver launched = null;
        try {
            launched = MediaDriver.launch(new MediaDriver.Context()
                    .aeronDirectoryName(directory.path.toString())
                    .threadingMode(ThreadingMode.INVOKER)
                    .termBufferSparseFile(true)
                    .clientLivenessTimeoutNs(NEVER.toNanos())
                    .publicationUnblockTimeoutNs(2 * NEVER.toNanos())
                    .errorHandler(this::log));
            driver = launched;
            driverWork = driver.sharedAgentInvoker();
            client = Aeron.connect(new Aeron.Context()
                    .aeronDirectoryName(driver.aeronDirectoryName())
                    .useConductorAgentInvoker(true)
                    .driverAgentInvoker(driverWork)
                    .driverTimeoutMs(NEVER.toMillis())
                    .errorHandler(this::log));
        } catch (RuntimeException | Error e) {
            CloseHelper.quietCloseAll(launched, directory);
            throw e;
        }
        clientWork = client.conductorAgentInvoker();
    }

    /** Aeron tries again by itself, and the engine reports the silence that a lasting fault causes. */
    private void log(Throwable trouble) {
        if (!lastTrouble.equals(trouble.toString())) {
            lastTrouble = trouble.toString();
            System.getLogger("dev.weir").log(Level.WARNING, "Aeron: " + trouble.getMessage());
        }
    }

    /** Sends all that it can. */
    void flush() {
        for (int cycles = 0; cycles < MOST_CYCLES && driverWork.invoke() > 0; cycles++) {
            Thread.onSpinWait();
        }
    }

    void work() {
        flush();
        clientWork.invoke();
    }

    void close() {
        CloseHelper.closeAll(client, driver, directory);
    }
}
