package dev.weir.internal.api;

import dev.weir.Link;
import dev.weir.internal.replication.Channel;
import java.util.Objects;

/** Adapts the API's {@link Link} to the protocol's transport. */
public record LinkTransport(Link link) implements Channel.Transport {
    public static Channel channel(Link link, String secret) {
        return new Channel(
                new LinkTransport(Objects.requireNonNull(link, "the link is null")),
                Objects.requireNonNull(secret, "the secret is null"));
    }

    @Override
    public boolean send(byte[] message, int length) {
        return link.send(message, length);
    }

    @Override
    public int receive(byte[] into) {
        return link.receive(into);
    }

    @Override
    public void close() {
        link.close();
    }
}
