package dev.weir.cli.internal.connectors;

import dev.weir.Weir;
import dev.weir.cli.internal.run.Network;
import dev.weir.cli.internal.run.Plan;
import dev.weir.cli.internal.run.RemoteFeed;
import dev.weir.formats.read.Columns;
import dev.weir.formats.read.InputOptions;
import dev.weir.formats.read.MessageParser;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** {@code listen:[HOST:]PORT}. The streams that name one address share its listener. */
public final class ListenConnector implements Network.Connector {
    private final Map<InetSocketAddress, SharedListener> listeners = new HashMap<>();

    @Override
    public RemoteFeed open(String input, String stream, InputOptions options, Network network) {
        SharedListener shared = listeners.computeIfAbsent(
                network.listening.address(input), address -> new SharedListener(address, network));
        shared.expectStream();
        List<Columns> columns = List.of(MessageParser.columns(options, false));
        return new RemoteFeed() {
            /** The name leaves out the address, so that the port may change from run to run. */
            @Override
            public String sourceName() {
                return Network.LISTEN + stream;
            }

            @Override
            public List<Columns> columns() {
                return columns;
            }

            @Override
            public void feed(Weir weir, Plan plan, String name) {
                if (options.mode() == InputOptions.Mode.FOLLOW) {
                    List<String> paths = Stream.of(name, plan.input(name).nameInScript())
                            .distinct()
                            .toList();
                    shared.serve(paths, weir.source(sourceName()), plan.binding(name), options);
                }
            }

            @Override
            public void stop() {
                shared.stop();
            }
        };
    }
}
