import java.nio.file.Path;
import java.util.Random;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.document.*;
import org.apache.lucene.index.*;
import org.apache.lucene.search.*;
import org.apache.lucene.store.MMapDirectory;

public class Search {
    public static void main(String[] args) throws Exception {
        String[] words = "stack frame local heap class method field thread monitor loader".split(" ");
        Random random = new Random(1);
        try (var directory = new MMapDirectory(Path.of("index"))) {
            try (var writer = new IndexWriter(directory, new IndexWriterConfig(new StandardAnalyzer())
                    .setMaxBufferedDocs(300))) {
                for (int id = 0; id < 3000; id++) {
                    var text = random.ints(12, 0, words.length).mapToObj(word -> words[word]).toList();
                    Document document = new Document();
                    document.add(new TextField("text", String.join(" ", text), Field.Store.YES));
                    document.add(new IntPoint("id", id));
                    writer.addDocument(document);
                }
                writer.forceMerge(1);
            }
            try (var reader = DirectoryReader.open(directory)) {
                for (Query query : new Query[] {new PhraseQuery("text", "stack", "frame"),
                        new FuzzyQuery(new Term("text", "moniter")), IntPoint.newRangeQuery("id", 10, 99)}) {
                    var searcher = new IndexSearcher(reader);
                    System.out.println(query + " " + searcher.count(query)
                            + " " + searcher.search(query, 1).scoreDocs[0].score);
                }
            }
        }
    }
}
