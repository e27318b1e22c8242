package dev.weir.cli.internal.run;

import dev.weir.Link;
import dev.weir.cli.internal.Failure;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What both ends of the link between a primary and its standby are given. */
public final class LinkOptions {
    /** Opens either end of the link. Its libraries load only when a command needs them. */
    public interface Connector {
        Link toStandby(InetSocketAddress standby);

        Link listen(InetSocketAddress own);
    }

    @Option(
            names = "--secret-file",
            paramLabel = "FILE",
            description = "The secret that a primary and its standby share. Needed unless both are on this machine.")
    @Nullable
    Path secretFile;

    /**
     * Anybody who can reach a standby without a secret can feed it, and anybody who can answer a primary gets its
     * journal.
     */
    String secret(InetSocketAddress standby) {
        if (secretFile == null && !standby.getAddress().isLoopbackAddress()) {
            throw Failure.wrongUse(
                    "other machines can reach the link to the standby. Give both ends the same --secret-file FILE.");
        }
        String secret =
                secretFile == null ? "" : SqlText.read(secretFile, "secret").strip();
        if (secretFile != null && secret.isEmpty()) {
            throw Failure.wrongUse("--secret-file " + secretFile + " is empty");
        }
        return secret;
    }

    static Connector connector() {
        return ConnectorLoader.load("AeronConnector", Connector.class);
    }
}
