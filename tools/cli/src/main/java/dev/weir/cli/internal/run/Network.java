package dev.weir.cli.internal.run;

import dev.weir.Weir;
import dev.weir.cli.internal.Console;
import dev.weir.cli.internal.Failure;
import dev.weir.formats.read.InputOptions;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * The settings shared by the inputs whose senders push data to a run: {@code listen:} and {@code mqtt:}. Their
 * libraries load only when a command names one.
 */
public final class Network {
    public static final String LISTEN = "listen:";
    static final String MQTT = "mqtt:";
    static final String SECURE_MQTT = "mqtts:";

    /** Opens one kind of input. Nothing is bound or connected until it is fed. */
    public interface Connector {
        RemoteFeed open(String input, String stream, InputOptions options, Network network);
    }

    public final ListenOptions listening;
    public final Console console;
    private final StateOptions state;
    private final Map<String, Connector> connectors = new HashMap<>();

    Network(ListenOptions listening, StateOptions state, Console console) {
        this.listening = listening;
        this.state = state;
        this.console = console;
    }

    /** Whether an input, or the name of a source, is of a kind whose senders push their data. */
    static boolean isPushed(String name) {
        return name.startsWith(LISTEN) || name.startsWith(MQTT) || name.startsWith(SECURE_MQTT);
    }

    /**
     * Refuses the options that do not go with these inputs, and sets the defaults that they have. Returns whether any
     * is pushed.
     */
    boolean prepare(List<Declaration> declared, QueryOptions options) {
        List<String> pushed = declared.stream()
                .flatMap(each -> each.inputs().stream())
                .filter(input -> Connectors.isRemote(input) && isPushed(input))
                .toList();
        if (listening.isGiven() && pushed.stream().noneMatch(input -> input.startsWith(LISTEN))) {
            throw Failure.wrongUse(
                    "--token-file, --insecure, --key-store, --max-body and --max-connections need an input listen:PORT");
        }
        if (pushed.isEmpty()) {
            return false;
        }
        if (options.batch) {
            throw Failure.wrongUse(
                    "--batch closes no window before the end of input, and listen: and mqtt: have no end");
        }
        // Many senders share one watermark, so one wrong clock must not make all others late.
        options.maxAhead = Objects.requireNonNullElse(options.maxAhead, "1m");
        if (state.directory == null) {
            console.warn("without --state DIR, an acknowledgement does not mean that the data would outlive a crash");
        }
        return true;
    }

    RemoteFeed open(String input, String stream, InputOptions options) {
        return connectors
                .computeIfAbsent(
                        input.startsWith(LISTEN) ? "ListenConnector" : "MqttConnector",
                        name -> ConnectorLoader.load(name, Connector.class))
                .open(input, stream, options, this);
    }

    public Optional<Path> stateDirectory() {
        return Optional.ofNullable(state.directory);
    }

    public Weir.Durability durability() {
        return Objects.requireNonNullElse(state.durability, Weir.Durability.PROCESS);
    }
}
