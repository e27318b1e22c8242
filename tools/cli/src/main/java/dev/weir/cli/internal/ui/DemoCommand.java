package dev.weir.cli.internal.ui;

import dev.weir.cli.internal.Console;
import dev.weir.cli.internal.Subcommand;
import dev.weir.panel.Panel;
import java.net.InetSocketAddress;
import java.util.concurrent.CountDownLatch;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "demo",
        customSynopsis = "weir demo [--port N]",
        description = "Show the live panel over a generated stream of viewers.",
        footer = {"%nExample:", "  weir demo --port 9000"})
public final class DemoCommand extends Subcommand {
    @Option(
            names = "--port",
            paramLabel = "[HOST:]PORT",
            description = "Where to serve it; 0 takes any free port. Default: 8080, for this machine only.")
    String port = "8080";

    @Override
    public int execute(Console console) throws InterruptedException {
        InetSocketAddress address = Addresses.parse("--port", port);
        Addresses.requireFree(address);
        // A signal is the demo's proper end, and it has nothing to save.
        Thread stop = new Thread(() -> Runtime.getRuntime().halt(0), "weir-stop");
        try (Panel panel = Panel.demo(address)) {
            Runtime.getRuntime().addShutdownHook(stop);
            console.say("The demo is at " + panel.uri() + "\nCtrl-C stops it.");
            new CountDownLatch(1).await();
        } finally {
            Runtime.getRuntime().removeShutdownHook(stop);
        }
        return 0;
    }
}
