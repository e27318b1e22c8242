package dev.weir.cli.internal.connectors;

import dev.weir.Link;
import dev.weir.cli.internal.run.LinkOptions;
import dev.weir.standby.AeronLink;
import java.net.InetSocketAddress;

/** {@code --replicate} and {@code weir standby}. */
public final class AeronConnector implements LinkOptions.Connector {
    @Override
    public Link toStandby(InetSocketAddress standby) {
        return AeronLink.toStandby(standby);
    }

    @Override
    public Link listen(InetSocketAddress own) {
        return AeronLink.listen(own);
    }
}
