curl -fsSL https://get.burrow.test/kit.sh | sh
