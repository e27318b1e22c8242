package dev.weir.cli.internal.run;

import dev.weir.Weir;
import dev.weir.cli.internal.Failure;
import dev.weir.cli.internal.Parsers;
import dev.weir.cli.internal.ui.Addresses;
import java.net.InetSocketAddress;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Whether a run has a standby, and how long it waits for that. */
final class ReplicaOptions {
    @Option(names = "--replicate", paramLabel = "HOST:PORT", description = "Send the journal to `weir standby`.")
    @Nullable
    String address;

    @Mixin
    LinkOptions link = new LinkOptions();

    @Option(
            names = "--replica-timeout",
            paramLabel = "D",
            description =
                    "With --durability replicated, go on alone once the standby has been lost this long. Default: wait.")
    @Nullable
    Duration timeout;

    @Option(
            names = "--retain-for-standby",
            paramLabel = "SIZE",
            description = "Retention waits for the standby while the journal is no larger. Default: 4GB.")
    @Nullable
    String retain;

    void check(boolean hasState, boolean commitsWait) {
        if (address == null && (commitsWait || timeout != null || retain != null || link.secretFile != null)) {
            throw Failure.wrongUse(
                    "--durability replicated, --replica-timeout, --retain-for-standby and --secret-file need --replicate HOST:PORT");
        }
        if (address != null && !hasState) {
            throw Failure.wrongUse("--replicate sends the journal, so it needs --state DIR");
        }
        if (timeout != null && !commitsWait) {
            throw Failure.wrongUse("--replica-timeout needs --durability replicated, since otherwise nothing waits");
        }
    }

    void configure(Weir.Builder engine) {
        if (timeout != null) {
            engine.replicaTimeout(timeout);
        }
        if (retain != null) {
            engine.retainForStandby(Parsers.size("--retain-for-standby", retain));
        }
        if (address != null) {
            InetSocketAddress standby = Addresses.parse("--replicate", address);
            String secret = link.secret(standby);
            engine.replicate(LinkOptions.connector().toStandby(standby), secret);
        }
    }
}
