package dev.weir.cli;

import dev.weir.cli.internal.Console;
import dev.weir.cli.internal.Errors;
import dev.weir.cli.internal.Failure;
import dev.weir.cli.internal.Parsers;
import dev.weir.cli.internal.Subcommand;
import dev.weir.cli.internal.generate.GenerateCommand;
import dev.weir.cli.internal.lateness.LatenessCommand;
import dev.weir.cli.internal.reconcile.ReconcileCommand;
import dev.weir.cli.internal.run.ExplainCommand;
import dev.weir.cli.internal.run.OptionsFile;
import dev.weir.cli.internal.run.PromoteCommand;
import dev.weir.cli.internal.run.ReplayCommand;
import dev.weir.cli.internal.run.RunCommand;
import dev.weir.cli.internal.run.StandbyCommand;
import dev.weir.cli.internal.run.StopSignal;
import dev.weir.cli.internal.state.DumpCommand;
import dev.weir.cli.internal.state.InspectCommand;
import dev.weir.cli.internal.state.SalvageCommand;
import dev.weir.cli.internal.state.VerifyCommand;
import dev.weir.cli.internal.ui.DemoCommand;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** The weir command. */
@Command(
        name = "weir",
        customSynopsis = "weir COMMAND [OPTIONS]",
        description = "Windows, watermarks and sketches over a stream of events, in SQL.%n",
        usageHelpWidth = 110,
        footer = {
            "%nExample:",
            "  weir generate trades --events 50000 |",
            "    weir run \"SELECT window_start, symbol, max(price) GROUP BY symbol, tumble(timestamp, '1m')\"",
            "%n`weir COMMAND --help` tells more, and `weir --version` which Weir this is."
        })
public final class Main {
    static final List<String> COMMANDS = List.of(
            "run",
            "explain",
            "replay",
            "reconcile",
            "lateness",
            "inspect",
            "verify",
            "dump",
            "salvage",
            "standby",
            "promote",
            "generate",
            "demo");

    private Main() {}

    public static void main(String[] args) {
        StopSignal.exit(run(Console.system(), args));
    }

    /** Runs one command line, and returns its exit status. */
    static int run(Console console, String... args) {
        Subcommand command = args.length == 0 ? null : command(args[0]);
        try {
            return command == null ? runWithoutCommand(console, args) : run(command, console, args);
        } catch (Exception | Error thrown) {
            return Errors.report(thrown, console, command != null && command.isVerbose());
        }
    }

    /** Only the command in use is loaded, since picocli's look at each would slow every start. */
    private static @Nullable Subcommand command(String name) {
        return switch (name) {
            case "run" -> new RunCommand();
            case "explain" -> new ExplainCommand();
            case "replay" -> new ReplayCommand();
            case "reconcile" -> new ReconcileCommand();
            case "lateness" -> new LatenessCommand();
            case "inspect" -> new InspectCommand();
            case "verify" -> new VerifyCommand();
            case "dump" -> new DumpCommand();
            case "salvage" -> new SalvageCommand();
            case "standby" -> new StandbyCommand(Main::parseRun);
            case "promote" -> new PromoteCommand();
            case "generate" -> new GenerateCommand();
            case "demo" -> new DemoCommand();
            default -> null;
        };
    }

    private static int run(Subcommand command, Console console, String[] args) throws Exception {
        CommandLine parser = parse(command, args[0], List.of(args).subList(1, args.length));
        return parser.isUsageHelpRequested() ? print(console, usage(parser)) : command.execute(console);
    }

    private static RunCommand parseRun(List<String> arguments) {
        RunCommand run = new RunCommand();
        parse(run, "run", arguments);
        return run;
    }

    private static CommandLine parse(Subcommand command, String name, List<String> arguments) {
        CommandLine parser = Parsers.of(command).setCommandName("weir " + name);
        try {
            // SQL that begins with a comment would be taken for an option.
            List<String> words = arguments.stream()
                    .map(word -> word.matches("(?s)--(?![a-z-]+=).*\n.*") ? " " + word : word)
                    .toList();
            parser.parseArgs(OptionsFile.expand(words, parser.getCommandSpec()).toArray(String[]::new));
        } catch (ParameterException wrong) {
            List<String> near = wrong instanceof UnmatchedArgumentException unknown && unknown.isUnknownOption()
                    ? unknown.getSuggestions()
                    : List.of();
            throw Failure.wrongUse(wrong.getMessage() + suggest(near) + "\nSee `weir " + name + " --help`.");
        }
        return parser;
    }

    private static int runWithoutCommand(Console console, String[] args) throws IOException {
        if (args.length == 0) {
            throw Failure.wrongUse("name a command.\n" + usage(overview()).stripTrailing());
        }
        return switch (args[0]) {
            case "-V", "--version" -> print(console, "weir " + version() + "\n");
            case "--completion" -> print(console, AutoComplete.bash("weir", overview()));
            case "-h", "--help", "help" ->
                args.length > 1 ? run(console, args[1], "--help") : print(console, usage(overview()));
            default ->
                throw Failure.wrongUse("there is no command '" + args[0] + "'. The commands are "
                        + String.join(", ", COMMANDS) + ".\nSee `weir --help`.");
        };
    }

    private static CommandLine overview() {
        CommandLine overview = new CommandLine(new Main());
        for (String name : COMMANDS) {
            overview.addSubcommand(name, Parsers.of(Objects.requireNonNull(command(name))));
        }
        return overview;
    }

    private static String usage(CommandLine parser) {
        // Set the separator only for the help text. If it were set for parsing, picocli would refuse --delay=2s.
        return parser.setSeparator(" ").getUsageMessage(CommandLine.Help.Ansi.OFF);
    }

    private static String suggest(List<String> near) {
        return near.isEmpty() ? "" : ". Did you mean " + String.join(" or ", near) + "?";
    }

    private static String version() {
        return Objects.requireNonNullElse(Main.class.getPackage().getImplementationVersion(), "(not packaged)");
    }

    private static int print(Console console, String text) throws IOException {
        console.out().write(text.getBytes(StandardCharsets.UTF_8));
        return 0;
    }
}
