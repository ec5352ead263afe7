import groovy.json.JsonOutput
import groovy.transform.Canonical

trait Priced { BigDecimal gross() { net * 1.2 } }
@Canonical class Item implements Priced { String name; BigDecimal net }
class Echo { def methodMissing(String name, arguments) { "$name${arguments.toList()}" } }

def items = ['tea': 2.5, 'jam': 4.25, 'rye': 3].collect { name, net -> new Item(name, net) }
println items.sort { -it.gross() }
println JsonOutput.toJson(items.collectEntries { [it.name, it.gross()] })
Integer.metaClass.squared = { -> delegate * delegate }
println((1..6)*.squared())
println new Echo().anything(1, 'two')
def fibonacci
fibonacci = { n -> n < 2 ? n as BigInteger : fibonacci(n - 1) + fibonacci(n - 2) }.memoize()
println fibonacci(60)
