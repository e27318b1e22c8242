package dev.weir.cli.internal.connectors;

import dev.weir.Weir;
import dev.weir.cli.internal.run.Network;
import dev.weir.cli.internal.run.Plan;
import dev.weir.cli.internal.run.RemoteFeed;
import dev.weir.formats.read.Columns;
import dev.weir.formats.read.InputOptions;
import dev.weir.formats.read.MessageParser;
import dev.weir.mqtt.MqttInput;
import java.util.List;
import java.util.Objects;

/** {@code mqtt://HOST:PORT/FILTER}. */
public final class MqttConnector implements Network.Connector {
    @Override
    public RemoteFeed open(String url, String stream, InputOptions options, Network network) {
        MqttInput input = MqttInput.at(url, options);
        String user = System.getenv("WEIR_MQTT_USER");
        if (user != null) {
            input.login(user, Objects.requireNonNullElse(System.getenv("WEIR_MQTT_PASSWORD"), ""));
        }
        if (network.stateDirectory().isEmpty()) {
            input.withoutJournal();
        }
        return new Subscription(
                url, input, List.of(MessageParser.columns(options, true)), options.mode() == InputOptions.Mode.FOLLOW);
    }

    private record Subscription(String sourceName, MqttInput input, List<Columns> columns, boolean follows)
            implements RemoteFeed {
        @Override
        public void feed(Weir weir, Plan plan, String stream) {
            if (follows) {
                input.feed(weir.source(sourceName), plan.binding(stream));
            }
        }

        @Override
        public void stop() {
            input.stop();
        }
    }
}
