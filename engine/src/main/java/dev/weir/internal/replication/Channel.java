package dev.weir.internal.replication;

import dev.weir.internal.value.ByteArrays;
import dev.weir.internal.value.ByteInput;
import dev.weir.internal.value.ByteOutput;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.zip.CRC32C;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** One end of a link, which checks each message and signs those that open a session. For one thread at a time. */
public final class Channel {
    /** Carries messages, and may lose, repeat or damage them. No call waits. */
    public interface Transport {
        boolean send(byte[] message, int length);

        /** Returns the length of the message that it has put into the array, or 0. */
        int receive(byte[] into);

        void close();
    }

    /**
     * What a message says. The order of the constants is part of the protocol.
     *
     * <pre>
     * | version: 1 | kind: 1 | session: 8 | body | for a signed kind, the HMAC-SHA256 of all before: 32 | CRC32C of all before: 8 |
     * </pre>
     */
    enum Kind {
        /** The primary asks for a session. */
        HELLO(true),
        /** The standby has no such session, and gives the number that the next hello must repeat. */
        CHALLENGE(false),
        ACCEPT(true),
        REFUSE(true),
        /** The standby could not check a hello's signature. */
        WRONG_SECRET(false),
        DATA(false),
        ACK(false);

        final boolean isSigned;

        Kind(boolean isSigned) {
            this.isSigned = isSigned;
        }
    }

    /** The outcome of {@link #receive}. */
    enum Arrival {
        NOTHING,
        SOUND,
        DAMAGED,
        BADLY_SIGNED
    }

    public static final int MAX_MESSAGE_BYTES = 64 << 10;

    private static final int VERSION = 1;
    private static final int HEADER_BYTES = 2 + Long.BYTES;
    private static final int SIGNATURE_BYTES = 32;
    private static final String SIGNATURE = "HmacSHA256";
    private static final Kind[] KINDS = Kind.values();

    // The last message that was received.
    Kind kind = Kind.HELLO;
    long session;
    final ByteInput body = new ByteInput();
    int bodyEnd;

    private final Transport transport;
    private final Mac signer;
    private final CRC32C crc = new CRC32C();
    private final byte[] received = new byte[MAX_MESSAGE_BYTES];

    public Channel(Transport transport, String secret) {
        this.transport = transport;
        try {
            signer = Mac.getInstance(SIGNATURE);
            // The prefix lets the secret be empty, which a key cannot be.
            signer.init(new SecretKeySpec(("weir:" + secret).getBytes(StandardCharsets.UTF_8), SIGNATURE));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("this JVM lacks " + SIGNATURE, e);
        }
    }

    @SuppressWarnings("EnumOrdinal")
    static ByteOutput begin(ByteOutput message, Kind kind, long session) {
        message.length = 0;
        message.putByte(VERSION);
        message.putByte(kind.ordinal());
        message.putWord(session);
        return message;
    }

    /** Appends the signature, if the kind has one, and the checksum. The message can then be sent any number of times. */
    ByteOutput seal(ByteOutput message) {
        if (KINDS[message.bytes[1]].isSigned) {
            message.putBytes(signature(message.bytes, message.length), 0, SIGNATURE_BYTES);
        }
        message.putWord(checksum(message.bytes, message.length));
        return message;
    }

    boolean send(ByteOutput sealed) {
        return transport.send(sealed.bytes, sealed.length);
    }

    Arrival receive() {
        int length = transport.receive(received);
        if (length == 0) {
            return Arrival.NOTHING;
        }
        bodyEnd = length - Long.BYTES;
        if (bodyEnd < HEADER_BYTES
                || ByteArrays.getLong(received, bodyEnd) != checksum(received, bodyEnd)
                || received[0] != VERSION
                || Byte.toUnsignedInt(received[1]) >= KINDS.length) {
            return Arrival.DAMAGED;
        }
        kind = KINDS[received[1]];
        session = body.open(received, 2).getWord();
        if (!kind.isSigned) {
            return Arrival.SOUND;
        }
        bodyEnd -= SIGNATURE_BYTES;
        return bodyEnd >= HEADER_BYTES
                        && MessageDigest.isEqual(
                                signature(received, bodyEnd),
                                Arrays.copyOfRange(received, bodyEnd, bodyEnd + SIGNATURE_BYTES))
                ? Arrival.SOUND
                : Arrival.BADLY_SIGNED;
    }

    private byte[] signature(byte[] bytes, int length) {
        signer.update(bytes, 0, length);
        return signer.doFinal();
    }

    private long checksum(byte[] bytes, int length) {
        crc.reset();
        crc.update(bytes, 0, length);
        return crc.getValue();
    }

    public void close() {
        transport.close();
    }
}
