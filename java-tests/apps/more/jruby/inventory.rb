require 'set'

Item = Struct.new(:name, :count) do
  include Comparable
  def <=>(other)
    count <=> other.count
  end
end

items = 'pear:3 fig:12 plum:7'.scan(/(\w+):(\d+)/).map { |name, count| Item.new(name, count.to_i) }
p items.minmax, items.map(&:name).to_set
counter = Fiber.new { 3.times { |n| Fiber.yield 2**(n + 70) } }
p Array.new(3) { counter.resume }
p Array.new(4) { |n| Thread.new { (1..20_000).sum { |i| i % (n + 2) } } }.map(&:value)
File.write('stock.txt', Marshal.dump(items))
File.chmod(0o640, 'stock.txt')
p Marshal.load(File.binread('stock.txt')) == items, File.stat('stock.txt').mode.to_s(8)
p java.util.TreeMap.new('b' => 1, 'a' => 2).firstKey
