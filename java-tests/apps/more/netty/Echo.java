import io.netty.bootstrap.*;
import io.netty.channel.*;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.*;
import io.netty.handler.codec.LineBasedFrameDecoder;
import io.netty.handler.codec.compression.*;
import io.netty.handler.codec.string.*;
import java.util.concurrent.*;
import java.util.function.BiConsumer;

public class Echo {
    static ChannelHandler lines(BiConsumer<Channel, String> onLine) {
        return new ChannelInitializer<>() {
            @Override
            protected void initChannel(Channel channel) {
                channel.pipeline().addLast(new JdkZlibDecoder(), new JdkZlibEncoder(),
                        new LineBasedFrameDecoder(1 << 16), new StringDecoder(), new StringEncoder());
                channel.pipeline().addLast(new SimpleChannelInboundHandler<String>() {
                    @Override
                    protected void channelRead0(ChannelHandlerContext context, String line) {
                        onLine.accept(channel, line);
                    }
                });
            }
        };
    }

    public static void main(String[] args) throws Exception {
        var group = new NioEventLoopGroup(2);
        var replies = new LinkedBlockingQueue<String>();
        Channel server = new ServerBootstrap().group(group).channel(NioServerSocketChannel.class)
                .childHandler(lines((channel, line) -> channel.writeAndFlush(line.toUpperCase() + "\n")))
                .bind("127.0.0.1", 0).sync().channel();
        Channel client = new Bootstrap().group(group).channel(NioSocketChannel.class)
                .handler(lines((channel, line) -> replies.add(line))).connect(server.localAddress()).sync().channel();
        int hash = 0;
        for (int n = 0; n < 500; n++) {
            client.writeAndFlush(("line " + n).repeat(n) + "\n");
            hash = 31 * hash + replies.take().hashCode();
        }
        System.out.println(hash);
        group.shutdownGracefully(0, 1, TimeUnit.SECONDS).sync();
    }
}
