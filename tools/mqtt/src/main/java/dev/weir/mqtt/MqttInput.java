package dev.weir.mqtt;

import dev.weir.Source;
import dev.weir.WeirException;
import dev.weir.connector.internal.Retry;
import dev.weir.connector.internal.Secrets;
import dev.weir.formats.read.Binding;
import dev.weir.formats.read.InputOptions;
import dev.weir.formats.read.MessageParser;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.paho.client.mqttv3.MqttClient;
import org.eclipse.paho.client.mqttv3.MqttConnectOptions;
import org.eclipse.paho.client.mqttv3.MqttException;
import org.eclipse.paho.client.mqttv3.MqttSecurityException;
import org.eclipse.paho.client.mqttv3.MqttTopic;
import org.eclipse.paho.client.mqttv3.persist.MemoryPersistence;

/**
 * Feeds a source from an MQTT broker, at QoS 1 and in a session that outlives the process. A message is acknowledged
 * once all of it is in the journal. If that acknowledgement is lost, the broker sends the message again, and it is
 * counted again.
 *
 * <pre>{@code
 * MqttInput.at("mqtt://localhost:1883/sensors/#", options).feed(weir.source("sensors"), binding);
 * }</pre>
 */
public final class MqttInput {
    private static final Pattern URL = Pattern.compile("(?s)mqtt(s?)://([^/@]+)/(.+)");
    private static final int AT_LEAST_ONCE = 1;
    private static final int REFUSED_SUBSCRIPTION = 0x80;
    private static final int TIMEOUT_SECONDS = 10;

    private final String server;
    private final String filter;
    private final InputOptions options;
    private final MqttConnectOptions connecting = new MqttConnectOptions();

    /** A permit says that the connection is lost, or that it is time to stop. */
    private final Semaphore changes = new Semaphore(0);

    private boolean keepsSession = true;
    private volatile boolean stopped;

    private MqttInput(String server, String filter, InputOptions options) {
        this.server = server;
        this.filter = filter;
        this.options = options;
        connecting.setServerURIs(new String[] {server});
        connecting.setMqttVersion(MqttConnectOptions.MQTT_VERSION_3_1_1);
        connecting.setCleanSession(false);
        connecting.setConnectionTimeout(TIMEOUT_SECONDS);
    }

    /**
     * Makes an input, without connecting yet. The address is {@code mqtt://HOST:PORT/FILTER}, or {@code mqtts://} for
     * TLS. A wrong one is an {@link IllegalArgumentException}. The options say how to parse the messages.
     */
    public static MqttInput at(String url, InputOptions options) {
        Matcher parts = URL.matcher(url);
        if (!parts.matches()) {
            throw new IllegalArgumentException(
                    "an MQTT input is mqtt://HOST:PORT/FILTER, as in mqtt://localhost:1883/sensors/#, with no user or password in it");
        }
        MqttTopic.validate(parts.group(3), true);
        return new MqttInput(
                (parts.group(1).isEmpty() ? "tcp://" : "ssl://") + parts.group(2), parts.group(3), options);
    }

    /** Sets the user and password for the broker. Call it before {@link #feed}. */
    public MqttInput login(String user, String password) {
        connecting.setUserName(user);
        connecting.setPassword(password.toCharArray());
        return this;
    }

    /** For an engine that has no journal: the session is removed at the end, since no later run would know it. */
    public MqttInput withoutJournal() {
        keepsSession = false;
        return this;
    }

    /**
     * Connects, and blocks while it feeds the source, until {@link #stop} is called. It fails with a
     * {@link WeirException} if it cannot connect within 20 seconds; later outages are waited out. The binding must have
     * its {@linkplain Binding.Builder#schema schema}.
     *
     * <p>Messages are parsed and journaled on the MQTT client's thread, so nothing else may write the source. The
     * options' warning handler is called on the thread that calls this method.
     */
    public void feed(Source source, Binding binding) {
        Inbox inbox = new Inbox(source, MessageParser.create(options, binding, true), changes::release);
        Retry retry = new Retry(
                "the broker " + server.substring(server.indexOf("//") + 2),
                new Secrets(Map.of()),
                MqttInput::isPassing,
                options.onWarning());
        try (MqttClient client = new MqttClient(server, inbox.clientId, new MemoryPersistence())) {
            client.setCallback(inbox);
            client.setTimeToWait(TimeUnit.SECONDS.toMillis(2 * TIMEOUT_SECONDS));
            try (AutoCloseable leaving = () -> leave(client)) {
                retry.briefly(() -> connect(client, inbox));
                while (!stopped) {
                    changes.acquire();
                    inbox.throwFailure();
                    retry.forEver(() -> connect(client, inbox));
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new WeirException("interrupted while reading " + filter, e);
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new WeirException("cannot take leave of the broker of " + filter + ": " + e, e);
        }
    }

    /** Makes {@link #feed} return within seconds, and ends no source. For any thread. */
    public void stop() {
        stopped = true;
        changes.release();
    }

    /** Subscribes at every connection, since a crash may have left a session that has no subscription. */
    private boolean connect(MqttClient client, Inbox inbox) throws MqttException {
        if (stopped) {
            return false;
        }
        if (!client.isConnected()) {
            boolean hasSession = client.connectWithResult(connecting).getSessionPresent();
            if (inbox.beginConnection(hasSession)) {
                options.onWarning()
                        .accept("the broker has forgotten the session for " + filter
                                + ", so the messages since the last connection are missing");
            }
        }
        int granted = client.subscribeWithResponse(filter, AT_LEAST_ONCE).getGrantedQos()[0];
        if (granted == REFUSED_SUBSCRIPTION) {
            throw new WeirException("the broker does not allow a subscription to " + filter);
        }
        if (granted < AT_LEAST_ONCE) {
            options.onWarning().accept("the broker grants only QoS 0 for " + filter + ", so messages can be lost");
        }
        return true;
    }

    private void leave(MqttClient client) throws MqttException {
        if (!client.isConnected()) {
            return;
        }
        client.disconnect(TimeUnit.SECONDS.toMillis(2));
        if (!keepsSession) {
            connecting.setCleanSession(true);
            client.connect(connecting);
            client.disconnect();
        }
    }

    private static boolean isPassing(Throwable cause) {
        return cause instanceof MqttException && !(cause instanceof MqttSecurityException);
    }
}
