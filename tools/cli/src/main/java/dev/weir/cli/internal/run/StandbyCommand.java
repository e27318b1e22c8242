package dev.weir.cli.internal.run;

import dev.weir.Metrics;
import dev.weir.Standby;
import dev.weir.Weir;
import dev.weir.WeirException;
import dev.weir.cli.internal.Console;
import dev.weir.cli.internal.Failure;
import dev.weir.cli.internal.Subcommand;
import dev.weir.cli.internal.Words;
import dev.weir.cli.internal.ui.Addresses;
import dev.weir.cli.internal.ui.UiOptions;
import dev.weir.panel.Panel;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "standby",
        customSynopsis = "weir standby --state DIR --listen [HOST:]PORT [OPTIONS] [-- ARGUMENTS OF RUN]",
        description = "Keep a copy of the state of `weir run --replicate`, until `weir promote DIR`.",
        footer = {
            "%nWith the arguments of a run, it keeps the queries warm, and at a promotion becomes that run.",
            "Without them it then exits, and `weir run --state DIR` goes on from the last snapshot.",
            "%nExample:",
            "  weir standby --state copy --listen 9600 -- --output jdbc:sqlite:out.db --table candles \\",
            "      -f candles.sql kafka://broker:9092/trades"
        })
public final class StandbyCommand extends Subcommand {
    private static final long LOOK_MILLIS = 10;

    @Parameters(paramLabel = "ARGUMENTS OF RUN", description = "What to run once it is promoted. --state is implied.")
    List<String> runArguments = new ArrayList<>();

    @Option(
            names = "--state",
            paramLabel = "DIR",
            required = true,
            description = "A new directory, a standby's, or a former primary's.")
    Path directory = Path.of("");

    @Option(
            names = "--listen",
            paramLabel = "[HOST:]PORT",
            required = true,
            description = "Take records on this UDP port, and answer from the next. Default host: this machine only.")
    String address = "";

    @Mixin
    LinkOptions link = new LinkOptions();

    @Mixin
    UiOptions ui = new UiOptions();

    private final Function<List<String>, RunCommand> parser;
    private volatile boolean stopping;

    public StandbyCommand(Function<List<String>, RunCommand> parser) {
        this.parser = parser;
    }

    @Override
    public int execute(Console console) throws IOException, InterruptedException {
        RunCommand successor = runArguments.isEmpty() ? null : parser.apply(runArguments);
        if (successor != null) {
            successor.prepareToSucceed(directory);
        }
        ui.check();
        try (Standby standby = start(console)) {
            if (successor != null) {
                standby.keepWarm(() -> warmEngine(successor.memory));
            }
            return follow(standby, console) && successor != null ? successor.succeed(standby, console) : 0;
        }
    }

    private Standby start(Console console) {
        InetSocketAddress own = Addresses.parse("--listen", address);
        String secret = link.secret(own);
        try {
            return Standby.start(directory, LinkOptions.connector().listen(own), secret, console::warn);
        } catch (IllegalArgumentException refusal) {
            throw Failure.wrongUse(refusal);
        }
    }

    /** The primary's script is in its journal, so the standby follows a change without being told. */
    private Weir.Builder warmEngine(MemoryOption memory) {
        Plan plan = StoredRun.read(directory).plan();
        Weir.Builder engine = plan.withReparsers(memory.configure(plan.engine()));
        plan.addQueriesWithoutSinks(engine);
        return engine;
    }

    /** Returns whether it was promoted. */
    private boolean follow(Standby standby, Console console) throws IOException, InterruptedException {
        Path request = PromoteCommand.request(directory);
        // Delete a request that was left behind, so that it cannot promote a standby days later.
        Files.deleteIfExists(request);
        try (StopSignal signal = new StopSignal(() -> stopping = true);
                Panel panel = ui.serve(standby, console)) {
            console.say("The standby listens on " + address);
            boolean followed = false;
            while (!stopping && standby.isRunning()) {
                Metrics.OfReplication status = standby.status();
                if (!followed && status.trouble().isEmpty()) {
                    console.say("Following the primary of term " + status.term() + ".");
                }
                followed = status.trouble().isEmpty();
                if (Files.exists(request)) {
                    boolean promoted = tryToPromote(standby, console);
                    Files.deleteIfExists(request);
                    if (promoted) {
                        return true;
                    }
                }
                Thread.sleep(LOOK_MILLIS);
            }
            return false;
        }
    }

    private static boolean tryToPromote(Standby standby, Console console) {
        try {
            console.say("Promoted to term " + standby.promote() + ", at record "
                    + Words.number(standby.status().position()) + ".");
            return true;
        } catch (WeirException refusal) {
            if (!standby.isRunning()) {
                throw refusal;
            }
            console.warn(String.valueOf(refusal.getMessage()));
            return false;
        }
    }
}
