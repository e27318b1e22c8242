package dev.weir.mqtt;

import dev.weir.Source;
import dev.weir.formats.read.InputException;
import dev.weir.formats.read.Message;
import dev.weir.formats.read.MessageParser;
import java.util.UUID;
import org.eclipse.paho.client.mqttv3.IMqttDeliveryToken;
import org.eclipse.paho.client.mqttv3.MqttCallback;
import org.eclipse.paho.client.mqttv3.MqttMessage;
import org.jspecify.annotations.Nullable;

/**
 * Journals the messages of an MQTT session, on the client's callback thread. The client acknowledges a message once
 * {@link #messageArrived} has returned, and disconnects if that throws.
 */
final class Inbox implements MqttCallback {
    /** The client id is journaled after this mark in the source's context, so that a restart resumes the session. */
    private static final String MARK = "&mqtt=";

    /** With the prefix "weir" an id has 23 characters, the most that MQTT 3.1.1 requires a broker to accept. */
    private static final int ID_CHARS = 19;

    final String clientId;

    private final Source source;
    private final MessageParser parser;
    private final Runnable onLoss;

    private volatile boolean skipsRetained;
    private volatile @Nullable RuntimeException failure;

    Inbox(Source source, MessageParser parser, Runnable onLoss) {
        this.source = source;
        this.parser = parser;
        this.onLoss = onLoss;
        String context = source.context();
        if (context.contains(MARK)) {
            clientId = context.substring(context.lastIndexOf(MARK) + MARK.length());
        } else {
            clientId = "weir" + UUID.randomUUID().toString().replace("-", "").substring(0, ID_CHARS);
            source.context(MARK + clientId);
        }
    }

    /** Notes a new connection. Returns true if messages may be missing, because the broker lost a session in use. */
    boolean beginConnection(boolean hasSession) {
        boolean hasRead = !source.context().startsWith(MARK);
        skipsRetained = hasSession && hasRead;
        return hasRead && !hasSession;
    }

    @Override
    public void messageArrived(String topic, MqttMessage message) {
        // The broker resends retained messages at each subscription, and this session has already journaled them.
        if (message.isRetained() && skipsRetained) {
            return;
        }
        try {
            journal(topic, message.getPayload());
        } catch (RuntimeException e) {
            failure = e;
            throw e;
        }
    }

    private void journal(String topic, byte[] payload) {
        Message message;
        try {
            message = parser.published(topic, payload);
        } catch (InputException tooMany) {
            source.event().malformed(topic + ": " + tooMany.getMessage()).add();
            source.commit();
            return;
        }
        String context = message.context() + MARK + clientId;
        if (!source.context().equals(context)) {
            source.context(context);
        }
        source.commitWhole(message.events(), null);
    }

    /** Throws the exception that kept a message from being journaled, if there was one. */
    void throwFailure() {
        RuntimeException thrown = failure;
        if (thrown != null) {
            throw thrown;
        }
    }

    @Override
    public void connectionLost(Throwable cause) {
        onLoss.run();
    }

    @Override
    public void deliveryComplete(IMqttDeliveryToken token) {}
}
