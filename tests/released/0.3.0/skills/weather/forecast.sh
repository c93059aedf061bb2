curl -H "Key: $WEATHER_KEY" "https://api.weather.test/$1"
