package dev.weir.standby;

import io.aeron.Aeron;
import io.aeron.CommonContext;
import io.aeron.driver.MediaDriver;
import io.aeron.driver.ThreadingMode;
import io.aeron.exceptions.AeronException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.System.Logger.Level;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.agrona.CloseHelper;
import org.agrona.IoUtil;
import org.agrona.concurrent.AgentInvoker;

/** A media driver and its client, with no thread. Whoever uses the link does their work, so no message waits for a hand-over. */
final class EmbeddedDriver {
    private static final String DIRECTORY_PREFIX = "weir-aeron-";

    /** The driver and its client pause together, as during a long recovery, and must not then take each other for dead. */
    private static final Duration NEVER = Duration.ofDays(365);

    private static final int MOST_CYCLES = 64;

    final Aeron client;

    private final MediaDriver driver;
    private final AgentInvoker driverWork;
    private final AgentInvoker clientWork;
    private String lastTrouble = "";

    EmbeddedDriver() {
        Path parent =
                Path.of(CommonContext.getAeronDirectoryName()).toAbsolutePath().resolveSibling("");
        deleteLeftovers(parent);
        driver = MediaDriver.launch(new MediaDriver.Context()
                .aeronDirectoryName(parent.resolve(
                                DIRECTORY_PREFIX + ProcessHandle.current().pid() + "-" + UUID.randomUUID())
                        .toString())
                .dirDeleteOnShutdown(true)
                .threadingMode(ThreadingMode.INVOKER)
                .termBufferSparseFile(true)
                .clientLivenessTimeoutNs(NEVER.toNanos())
                .publicationUnblockTimeoutNs(2 * NEVER.toNanos())
                .errorHandler(this::log));
        driverWork = driver.sharedAgentInvoker();
        try {
            client = Aeron.connect(new Aeron.Context()
                    .aeronDirectoryName(driver.aeronDirectoryName())
                    .useConductorAgentInvoker(true)
                    .driverAgentInvoker(driverWork)
                    .driverTimeoutMs(NEVER.toMillis())
                    .errorHandler(this::log));
        } catch (AeronException e) {
            driver.close();
            throw e;
        }
        clientWork = client.conductorAgentInvoker();
    }

    /** The directories are in shared memory, where one that a killed process has left would take room until the machine restarts. */
    private static void deleteLeftovers(Path parent) {
        try (DirectoryStream<Path> directories = Files.newDirectoryStream(parent, DIRECTORY_PREFIX + "*")) {
            for (Path directory : directories) {
                Matcher name = Pattern.compile(DIRECTORY_PREFIX + "(\\d{1,9})-.*")
                        .matcher(String.valueOf(directory.getFileName()));
                if (name.matches()
                        && ProcessHandle.of(Long.parseLong(name.group(1))).isEmpty()) {
                    IoUtil.delete(directory.toFile(), true);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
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
        CloseHelper.closeAll(client, driver);
    }
}
