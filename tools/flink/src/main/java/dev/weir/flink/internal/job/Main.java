package dev.weir.flink.internal.job;

import dev.weir.cli.internal.Console;
import dev.weir.cli.internal.Errors;
import dev.weir.cli.internal.Failure;
import dev.weir.cli.internal.Parsers;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.function.Supplier;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import picocli.CommandLine;

/** The job jar's entry point. */
public final class Main {
    private Main() {}

    /** Throws where a command would exit, since this JVM can be Flink's own. */
    public static void main(String[] args) {
        int status = run(StreamExecutionEnvironment::getExecutionEnvironment, Console.system(), args);
        if (status != 0) {
            throw new IllegalStateException("the job ended with status " + status + "; the cause is above");
        }
    }

    /** Returns the exit status. */
    static int run(Supplier<StreamExecutionEnvironment> flink, Console console, String... args) {
        JobCommand command = new JobCommand(flink);
        try {
            CommandLine parser = parse(command, args);
            return parser.isUsageHelpRequested() ? printUsage(parser, console) : command.execute(console);
        } catch (Exception thrown) {
            return Errors.report(Causes.forUser(thrown), console, command.isVerbose());
        }
    }

    private static CommandLine parse(JobCommand command, String[] args) {
        CommandLine parser = Parsers.of(command);
        try {
            parser.parseArgs(
                    args.length > 0 && args[0].equals("run") ? Arrays.copyOfRange(args, 1, args.length) : args);
            return parser;
        } catch (CommandLine.ParameterException wrong) {
            throw Failure.wrongUse(wrong.getMessage() + "\nSee `run --help`.");
        }
    }

    private static int printUsage(CommandLine parser, Console console) throws IOException {
        console.out().write(parser.getUsageMessage(CommandLine.Help.Ansi.OFF).getBytes(StandardCharsets.UTF_8));
        return 0;
    }
}
