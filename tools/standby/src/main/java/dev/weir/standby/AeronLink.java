package dev.weir.standby;

import dev.weir.Link;
import dev.weir.WeirException;
import io.aeron.Aeron;
import io.aeron.ExclusivePublication;
import io.aeron.FragmentAssembler;
import io.aeron.Publication;
import io.aeron.Subscription;
import io.aeron.exceptions.AeronException;
import io.aeron.logbuffer.Header;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Objects;
import org.agrona.CloseHelper;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A link over Aeron's reliable UDP. The standby takes records on its port and answers from the next one, so only its side needs
 * fixed ports. The JVM needs {@code --add-opens java.base/jdk.internal.misc=ALL-UNNAMED}. An address that cannot be used is a {@link
 * WeirException}.
 */
public final class AeronLink implements Link {
    private static final int RECORDS_STREAM = 0x57_45_49_52;
    private static final int ANSWERS_STREAM = RECORDS_STREAM + 1;
    private static final int LAST_PORT = 65_535;

    private final @Nullable EmbeddedDriver embedded;
    private final ExclusivePublication out;
    private final Subscription in;
    private final FragmentAssembler assembler = new FragmentAssembler(this::onMessage);
    private final UnsafeBuffer outgoing = new UnsafeBuffer(new byte[0]);
    private byte[] target = new byte[0];
    private int received;

    /** The primary's end, with a media driver of its own. */
    public static AeronLink toStandby(InetSocketAddress standby) {
        return new AeronLink(standby, true, null);
    }

    /** The same through a client that the caller has, and closes. */
    public static AeronLink toStandby(InetSocketAddress standby, Aeron client) {
        return new AeronLink(standby, true, client);
    }

    /** The standby's end, with a media driver of its own. */
    public static AeronLink listen(InetSocketAddress own) {
        return new AeronLink(own, false, null);
    }

    /** The same through a client that the caller has, and closes. */
    public static AeronLink listen(InetSocketAddress own, Aeron client) {
        return new AeronLink(own, false, client);
    }

    private AeronLink(InetSocketAddress standby, boolean isPrimary, @Nullable Aeron given) {
        if (standby.isUnresolved() || standby.getPort() == 0 || standby.getPort() == LAST_PORT) {
            throw new IllegalArgumentException("a standby's address is a known host and a port from 1 to "
                    + (LAST_PORT - 1) + ", not " + standby.getHostString() + ":" + standby.getPort());
        }
        InetAddress address = standby.getAddress();
        String host = address instanceof Inet6Address ? "[" + address.getHostAddress() + "]" : address.getHostAddress();
        String records = "aeron:udp?endpoint=" + host + ":" + standby.getPort();
        String answers = "aeron:udp?control-mode=dynamic|control=" + host + ":" + (standby.getPort() + 1);
        embedded = given == null ? new EmbeddedDriver() : null;
        Aeron client = embedded != null ? embedded.client : Objects.requireNonNull(given);
        Subscription subscription = null;
        try {
            subscription = isPrimary
                    ? client.addSubscription(
                            answers + (address.isLoopbackAddress() ? "|endpoint=" + host + ":0" : ""), ANSWERS_STREAM)
                    : client.addSubscription(records, RECORDS_STREAM);
            out = isPrimary
                    ? client.addExclusivePublication(records + "|term-length=2m", RECORDS_STREAM)
                    : client.addExclusivePublication(answers + "|term-length=512k", ANSWERS_STREAM);
            in = subscription;
        } catch (AeronException e) {
            CloseHelper.close(subscription);
            closeDriver();
            throw new WeirException(
                    "cannot use the UDP ports " + standby.getPort() + " and " + (standby.getPort() + 1) + " of " + host
                            + ": " + e.getMessage(),
                    e);
        }
    }

    @Override
    public boolean send(byte[] message, int length) {
        outgoing.wrap(message);
        long position = out.offer(outgoing, 0, length);
        if (position == Publication.ADMIN_ACTION) {
            position = out.offer(outgoing, 0, length);
        }
        if (position == Publication.CLOSED || position == Publication.MAX_POSITION_EXCEEDED) {
            throw new WeirException(
                    "Aeron has closed the link to the " + (out.streamId() == RECORDS_STREAM ? "standby" : "primary"));
        }
        if (embedded != null) {
            embedded.flush();
        }
        return position > 0;
    }

    @Override
    public int receive(byte[] into) {
        target = into;
        received = 0;
        poll();
        if (received == 0 && embedded != null) {
            embedded.work();
            poll();
        }
        return received;
    }

    /** A fragment at a time, so that no second message is taken. */
    private void poll() {
        while (received == 0 && in.poll(assembler, 1) > 0) {
            Thread.onSpinWait();
        }
    }

    /** A longer message is not Weir's. Cut short, it fails its checksum and is reported. */
    private void onMessage(DirectBuffer buffer, int offset, int length, Header unusedHeader) {
        received = Math.min(length, target.length);
        buffer.getBytes(offset, target, 0, received);
    }

    @Override
    public void close() {
        CloseHelper.closeAll(out, in, this::closeDriver);
    }

    private void closeDriver() {
        if (embedded != null) {
            embedded.close();
        }
    }
}
