// threads: yes

import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;

/** TCP, UDP, selectors and Unix sockets, between ends that this program opens itself. */
public class LoopbackSockets {
    public static void main(String[] args) throws Exception {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (ServerSocket server = new ServerSocket(0, 1, loopback); Socket client = new Socket(loopback,
                server.getLocalPort())) {
            Thread echo = Threads.start("echo", () -> {
                try (Socket accepted = server.accept()) {
                    accepted.getOutputStream().write(accepted.getInputStream().readAllBytes());
                }
            });
            client.setSoTimeout(5);
            Show.value("timeout", () -> client.getInputStream().read());
            client.setSoTimeout(0);
            client.setTcpNoDelay(true);
            client.getOutputStream().write(new byte[200_000]);
            client.shutdownOutput();
            Show.line("echo", client.getInputStream().readAllBytes().length, client.getTcpNoDelay());
            echo.join();
            Show.thrownClass("port in use", () -> new ServerSocket(server.getLocalPort(), 1, loopback).close());
        }
        try (DatagramSocket socket = new DatagramSocket(0, loopback)) {
            socket.send(new DatagramPacket(new byte[] {1, 2, 3}, 3, socket.getLocalSocketAddress()));
            DatagramPacket packet = new DatagramPacket(new byte[4], 4);
            socket.receive(packet);
            Show.line("datagram", packet.getLength(), packet.getData(), packet.getAddress().isLoopbackAddress());
        }
        try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)
                .bind(UnixDomainSocketAddress.of("socket"));
                SocketChannel client = SocketChannel.open(server.getLocalAddress());
                SocketChannel accepted = server.accept();
                Selector selector = Selector.open()) {
            accepted.configureBlocking(false).register(selector, SelectionKey.OP_READ);
            Show.line("idle", selector.selectNow(), selector.wakeup().select());
            client.write(ByteBuffer.allocate(5));
            Show.line("ready", selector.select(), accepted.read(ByteBuffer.allocate(9)));
        }
        Show.line("interface", NetworkInterface.getByInetAddress(loopback).isLoopback());
    }
}
