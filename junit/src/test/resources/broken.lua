error('out of stock')
