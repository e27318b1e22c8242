package dev.weir.cli.internal.ui;

import dev.weir.Standby;
import dev.weir.Weir;
import dev.weir.cli.internal.Console;
import dev.weir.cli.internal.Failure;
import dev.weir.panel.Gauges;
import dev.weir.panel.Panel;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where a run shows its panel. A run without one loads none of the panel's classes. */
public final class UiOptions {
    @Option(
            names = "--ui",
            paramLabel = "[HOST:]PORT",
            description = "Serve the live panel, /metrics and /health. Default host: this machine only.")
    @Nullable
    String address;

    @Option(names = "--ui-host", paramLabel = "NAME", description = "Another name by which the panel is reached.")
    List<String> hostNames = new ArrayList<>();

    /** Refuses a wrong or taken address now, before the run has touched any file. */
    public void check() {
        if (address != null) {
            Addresses.requireFree(Addresses.parse("--ui", address));
        } else if (!hostNames.isEmpty()) {
            throw Failure.wrongUse("--ui-host names the panel, so it needs --ui PORT");
        }
    }

    public boolean isOn() {
        return address != null;
    }

    public @Nullable Panel serve(Standby standby, Console console) {
        if (address == null) {
            return null;
        }
        Panel panel = Panel.serve(standby, Addresses.parse("--ui", address), hostNames.toArray(new String[0]));
        console.say("/metrics and /health are at " + panel.uri());
        return panel;
    }

    public @Nullable Panel serve(Weir weir, List<Gauges> results, Console console) {
        if (address == null) {
            return null;
        }
        Panel panel = Panel.serve(weir, Addresses.parse("--ui", address), hostNames.toArray(new String[0]));
        results.forEach(panel::show);
        console.say("The panel is at " + panel.uri());
        return panel;
    }
}
